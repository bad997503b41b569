# ruff: noqa: E501
"""Integrals, limits, series, means and optima. Each line is a claim and its givens, with ;; between them."""

import pytest

import symsml
from tests.proving import proves

TRUE = r"""
\int_{-\infty}^{\infty} e^{-ax^2 + bx} \, dx = \sqrt{\frac{\pi}{a}} \, e^{b^2/(4a)} ;; a > 0
\int_0^{\infty} \frac{x}{\sqrt{2\pi\sigma^2}} e^{-x^2/(2\sigma^2)} \, dx = \frac{\sigma}{\sqrt{2\pi}} ;; \sigma > 0
\lim_{\beta \to \infty} \frac{1}{\beta} \log\left(1 + e^{\beta x}\right) = \max(0, x)
\sum_{t=0}^{\infty} t\,\gamma^t = \frac{\gamma}{(1-\gamma)^2} ;; \gamma \in (0, 1)
\arg\min_{c} \sum_{i=1}^n (y_i - c)^2 = \frac{1}{n} \sum_{i=1}^n y_i
\min_x \big( |x - a| + |x - b| \big) = |a - b|
\min_{\eta > 0} \left( \frac{a}{\eta} + b\eta \right) = 2\sqrt{ab} ;; a > 0 ;; b > 0
\int_0^\infty e^{-ax} dx = \frac{1}{a}
\int_0^\infty x^{a-1} e^{-bx} dx = \frac{\Gamma(a)}{b^a} ;; a > 0 ;; b > 0
\int_0^1 x^{a-1} (1-x)^{b-1} dx = \frac{\Gamma(a)\Gamma(b)}{\Gamma(a+b)} ;; a > 0 ;; b > 0
\int_0^1 p^k (1-p)^{n-k} dp = \frac{k! (n-k)!}{(n+1)!} ;; n, k \in \mathbb{N} ;; k \le n
\int_{-\infty}^\infty \frac{1}{2b} e^{-|x-\mu|/b} dx = 1 ;; b > 0
\int_{-\infty}^\infty \frac{(x-\mu)^2}{2b} e^{-|x-\mu|/b} dx = 2b^2 ;; b > 0
\int_{-\infty}^\infty \frac{1}{\pi(1+x^2)} dx = 1
\int_{-\infty}^\infty \frac{\gamma}{\pi(\gamma^2+(x-m)^2)} dx = 1 ;; \gamma > 0
\int_{-\infty}^\infty \left(1+\frac{x^2}{\nu}\right)^{-(\nu+1)/2} dx = \frac{\sqrt{\nu\pi}\,\Gamma(\nu/2)}{\Gamma((\nu+1)/2)} ;; \nu > 0
\int_{-\infty}^\infty \sigma(x)(1-\sigma(x)) dx = 1 ;; \sigma(t) := \frac{1}{1+e^{-t}}
\int_{-\infty}^x \sigma(t) dt = \log(1+e^x) ;; \sigma(t) := \frac{1}{1+e^{-t}}
\int_{-\infty}^\infty e^{-x-e^{-x}} dx = 1
\int_0^\infty \frac{1}{x\sigma\sqrt{2\pi}} x \exp\left(-\frac{(\ln x-\mu)^2}{2\sigma^2}\right) dx = e^{\mu+\sigma^2/2} ;; \sigma > 0
\int_m^\infty x \frac{\alpha m^\alpha}{x^{\alpha+1}} dx = \frac{\alpha m}{\alpha-1} ;; m > 0 ;; \alpha > 1
\int_0^1 -x \log x \, dx = \frac14
\int_a^b x^2 dx = \frac{b^3-a^3}{3}
\int_0^t \lambda e^{-\lambda x} dx = 1 - e^{-\lambda t}
\int_0^{2\pi} \cos(mx)\cos(nx) dx = \pi \delta_{mn} ;; m, n \in \mathbb{N} ;; m \ge 1 ;; n \ge 1
\int_0^\infty e^{-st} \sin(\omega t) dt = \frac{\omega}{s^2+\omega^2} ;; s > 0
\int_0^1 \int_0^1 |x-y| \, dx \, dy = \frac13
\int_0^1 \int_0^x xy \, dy \, dx = \frac18
\int_{-\infty}^\infty \int_{-\infty}^\infty e^{-(x^2+y^2)/2} dx \, dy = 2\pi
\int_{-\infty}^\infty \frac{1}{\sqrt{2\pi s}} e^{-(y-x)^2/(2s)} \frac{1}{\sqrt{2\pi t}} e^{-x^2/(2t)} dx = \frac{1}{\sqrt{2\pi(s+t)}} e^{-y^2/(2(s+t))} ;; s > 0 ;; t > 0
-\int_{-\infty}^\infty p(x) \log p(x) dx = \frac12 \log(2\pi e \sigma^2) ;; \sigma > 0 ;; p(x) := \frac{1}{\sqrt{2\pi\sigma^2}} e^{-(x-\mu)^2/(2\sigma^2)}
\Phi(-x) = 1 - \Phi(x) ;; \Phi(x) := \int_{-\infty}^x \frac{1}{\sqrt{2\pi}} e^{-t^2/2} dt
\frac{\partial}{\partial b} \int_{-\infty}^\infty e^{-x^2+bx} dx = \frac{b\sqrt{\pi}}{2} e^{b^2/4}
\int_0^\infty \frac{k}{\lambda} (x/\lambda)^{k-1} e^{-(x/\lambda)^k} dx = 1 ;; k > 0 ;; \lambda > 0
\int_0^\infty x^{-a-1} e^{-b/x} dx = \Gamma(a) b^{-a} ;; a > 0 ;; b > 0
\int_1^\infty \frac{1}{x} dx = \infty
\int_{-1}^1 \sqrt{1-x^2} dx = \frac{\pi}{2}
\int_{-\infty}^\infty \sum_{k=1}^K w_k \frac{1}{\sqrt{2\pi}} e^{-(x-m_k)^2/2} dx = \sum_{k=1}^K w_k
\int_{-\infty}^\infty e^{-x^2/2} \cos(tx) dx = \sqrt{2\pi} e^{-t^2/2}
\lim_{n \to \infty} (1+x/n)^n = e^x
\lim_{n \to \infty} r^n = 0 ;; |r| < 1
\lim_{x \to 0^+} x \log x = 0
\lim_{x \to 0} \frac{\sin x}{x} = 1
\lim_{\lambda \to 0} \frac{x^\lambda-1}{\lambda} = \log x ;; x > 0
\lim_{x \to 0^+} \log x = -\infty
\lim_{x \to \infty} x^n e^{-x} = 0
\lim_{h \to 0} \frac{f(x+h)-f(x-h)}{2h} = f'(x) ;; f: \mathbb{R} \to \mathbb{R}
\lim_{T \to \infty} \frac{e^{z_i/T}}{\sum_{k=1}^K e^{z_k/T}} = \frac{1}{K} ;; z \in \mathbb{R}^K
\lim_{p \to \infty} (a^p+b^p)^{1/p} = \max(a,b) ;; a > 0 ;; b > 0
\lim_{n \to \infty} \frac{n!}{\sqrt{2\pi n}(n/e)^n} = 1
\lim_{n \to \infty} \binom{n}{k} (\lambda/n)^k (1-\lambda/n)^{n-k} = \frac{\lambda^k e^{-\lambda}}{k!} ;; \lambda > 0 ;; k \in \mathbb{N}
\lim_{n \to \infty} \frac{1}{n^2} \sum_{i=1}^n i = \frac12
\lim_{T \to \infty} \sum_{t=0}^T \gamma^t = \frac{1}{1-\gamma} ;; 0 \le \gamma < 1
\lim_{x \to \infty} \tanh x = 1
\lim_{\alpha \to 1} \frac{1}{1-\alpha} \log(p^\alpha + (1-p)^\alpha) = -p \log p - (1-p)\log(1-p) ;; 0 < p < 1
\sum_{k=0}^\infty r^k = \frac{1}{1-r} ;; |r| < 1
\sum_{k=0}^\infty a r^k = \frac{a}{1-r}
\sum_{k=1}^\infty k (1-p)^{k-1} p = \frac1p ;; 0 < p \le 1
\sum_{k=1}^\infty k^2 (1-p)^{k-1} p = \frac{2-p}{p^2} ;; 0 < p < 1
\sum_{k=0}^\infty \frac{x^k}{k!} = e^x
\sum_{k=0}^\infty k^2 \frac{\lambda^k e^{-\lambda}}{k!} = \lambda^2+\lambda ;; \lambda > 0
\sum_{k=1}^\infty \frac{x^k}{k} = -\log(1-x) ;; |x| < 1
\sum_{k=1}^\infty \frac{(-1)^{k+1}}{k} = \log 2
\sum_{k=1}^\infty \frac{1}{k(k+1)} = 1
\sum_{t=1}^\infty \frac{1}{t^2} = \frac{\pi^2}{6}
\sum_{t=1}^\infty \frac{1}{t} = \infty
\sum_{k=0}^n \binom{n}{k} a^k b^{n-k} = (a+b)^n
\sum_{k=0}^n k^2 \binom{n}{k} p^k (1-p)^{n-k} = np(1-p) + n^2p^2 ;; 0 \le p \le 1
\sum_{k=1}^n k 2^k = (n-1)2^{n+1}+2
(1-\lambda) \sum_{n=1}^\infty \lambda^{n-1} = 1 ;; 0 \le \lambda < 1
\sum_{t=T}^\infty \gamma^t = \frac{\gamma^T}{1-\gamma} ;; 0 < \gamma < 1 ;; T \in \mathbb{N}
\sum_{k=0}^\infty \frac{(-1)^k x^{2k}}{(2k)!} = \cos x
\mathbb{E}[|X|] = \sigma\sqrt{2/\pi} ;; \sigma > 0 ;; X \sim \mathcal{N}(0, \sigma^2)
\mathbb{E}[\max(0,X)^2] = \sigma^2/2 ;; X \sim \mathcal{N}(0, \sigma^2)
P(X > t) = e^{-\lambda t} ;; \lambda > 0 ;; t \ge 0 ;; X \sim \mathrm{Exponential}(\lambda)
P(X > s+t \mid X > s) = P(X > t) ;; \lambda > 0 ;; s > 0 ;; t > 0 ;; X \sim \mathrm{Exponential}(\lambda)
P(X \le \mu) = \frac12 ;; \sigma > 0 ;; X \sim \mathcal{N}(\mu, \sigma^2)
P(|X| \le 1.96) \approx 0.95 ;; X \sim \mathcal{N}(0, 1)
P(N = k) = \frac{\lambda^k e^{-\lambda}}{k!} ;; \lambda > 0 ;; k \in \mathbb{N} ;; N \sim \mathrm{Poisson}(\lambda)
P(N \ge 1) = 1 - e^{-\lambda} ;; \lambda > 0 ;; N \sim \mathrm{Poisson}(\lambda)
\mathbb{E}\left[\frac{1}{1+N}\right] = \frac{1-e^{-\lambda}}{\lambda} ;; \lambda > 0 ;; N \sim \mathrm{Poisson}(\lambda)
\mathbb{E}\left[\frac{1}{1+X}\right] = \frac{1-(1-p)^{n+1}}{(n+1)p} ;; 0 < p < 1 ;; n \in \mathbb{N} ;; X \sim \mathrm{Binomial}(n, p)
P(X \ge 1) = 1-(1-p)^n ;; 0 < p < 1 ;; n \in \mathbb{N} ;; X \sim \mathrm{Binomial}(n, p)
\mathbb{E}[|X-\mu|] = b ;; b > 0 ;; X \sim \mathrm{Laplace}(\mu, b)
P(-\log U \le t) = 1 - e^{-t} ;; t > 0 ;; U \sim \mathrm{Uniform}(0,1)
\mathbb{E}[\max(U,V)] = \frac23 ;; U \sim \mathrm{Uniform}(0,1) ;; V \sim \mathrm{Uniform}(0,1) ;; U \perp V
P(X < Y) = \frac{a}{a+b} ;; a > 0 ;; b > 0 ;; X \sim \mathrm{Exponential}(a) ;; Y \sim \mathrm{Exponential}(b) ;; X \perp Y
\mathbb{E}[e^{tX^2}] = \frac{1}{\sqrt{1-2t}} ;; t < 1/2 ;; X \sim \mathcal{N}(0,1)
\mathbb{E}[\cos X] = e^{-\sigma^2/2} \cos \mu ;; \sigma > 0 ;; X \sim \mathcal{N}(\mu, \sigma^2)
\mathbb{E}\left[\|z\|_2^4\right] = d(d+2) ;; z \in \mathbb{R}^d ;; z \sim \mathcal{N}(0, I)
\arg\min_x \left( \frac12 (x-z)^2 + \lambda |x| \right) = \operatorname{sign}(z) \max(|z|-\lambda, 0) ;; \lambda > 0
\arg\max_{p \in (0,1)} \left( k \log p + (n-k)\log(1-p) \right) = \frac{k}{n} ;; 0 < k < n
\arg\max_{p \in [0,1]} p^a (1-p)^b = \frac{a}{a+b} ;; a > 0 ;; b > 0
\arg\max_{v > 0} \left( -\frac{n}{2}\log v - \frac{1}{2v}\sum_{i=1}^n (x_i-\mu)^2 \right) = \frac1n \sum_{i=1}^n (x_i-\mu)^2
\arg\min_c \sum_{i=1}^n w_i (y_i-c)^2 = \frac{\sum_{i=1}^n w_i y_i}{\sum_{i=1}^n w_i} ;; w_i > 0
\sup_x (xy - e^x) = y \log y - y ;; y > 0
\max_x (xy - \log(1+e^x)) = y \log y + (1-y)\log(1-y) ;; 0 < y < 1
\min_c \mathbb{E}[(X-c)^2] = \operatorname{Var}[X] ;; X \text{ random}
\min_{\xi \ge 0, \xi \ge |r| - \epsilon} \xi = \max(0, |r|-\epsilon)
\arg\min_\alpha \left( (1-\epsilon)e^{-\alpha} + \epsilon e^{\alpha} \right) = \frac12 \log\frac{1-\epsilon}{\epsilon} ;; 0 < \epsilon < 1
\min_{t > 0} e^{-ta + t^2\sigma^2/2} = e^{-a^2/(2\sigma^2)} ;; a > 0 ;; \sigma > 0
\max_{p \in [0,1]} p(1-p) = \frac14
\inf_x e^x = 0
\arg\min_w \|y-Xw\|^2 = (X^\top X)^{-1} X^\top y ;; X \in \mathbb{R}^{n \times d} ;; y \in \mathbb{R}^n ;; w \in \mathbb{R}^d
\arg\min_w \left( \|y-Xw\|^2 + \lambda\|w\|^2 \right) = (X^\top X + \lambda I)^{-1} X^\top y ;; X \in \mathbb{R}^{n \times d} ;; y \in \mathbb{R}^n ;; w \in \mathbb{R}^d ;; \lambda > 0
\min_x \left( \frac12 x^\top A x - b^\top x \right) = -\frac12 b^\top A^{-1} b ;; A \in \mathbb{R}^{d \times d} ;; A \succ 0 ;; b \in \mathbb{R}^d ;; x \in \mathbb{R}^d
\arg\min_{m \in \mathbb{R}^d} \sum_{i=1}^n \|x_i - m\|^2 = \frac1n \sum_{i=1}^n x_i ;; x_i \in \mathbb{R}^d
W = \arg\min_W (\|Y-WX\|_F^2 + \|W\|_F^2) \iff W = Y X^\top (X X^\top + I)^{-1} ;; X \in \mathbb{R}^{d \times n} ;; Y \in \mathbb{R}^{k \times n} ;; W \in \mathbb{R}^{k \times d}
\arg\min_W \|Y-XW\|_F^2 = (X^\top X)^{-1} X^\top Y ;; X \in \mathbb{R}^{n \times d} ;; Y \in \mathbb{R}^{n \times k} ;; W \in \mathbb{R}^{d \times k}
\max_{\|x\| \le 1} a^\top x = \|a\| ;; a \in \mathbb{R}^d ;; x \in \mathbb{R}^d
\min_{w : a^\top w = 1} w^\top S w = \frac{1}{a^\top S^{-1} a} ;; S \in \mathbb{R}^{d \times d} ;; S \succ 0 ;; a \in \mathbb{R}^d ;; w \in \mathbb{R}^d
\arg\min_x \left( g^\top (x-z) + \frac{1}{2\eta}\|x-z\|^2 \right) = z - \eta g ;; x, z, g \in \mathbb{R}^d ;; \eta > 0
\min_x \left( \frac12 (x-z)^2 + \delta |x| \right) = \begin{cases} \frac12 z^2 & |z| \le \delta \\ \delta |z| - \frac12 \delta^2 & \text{otherwise} \end{cases} ;; \delta > 0
\int_{-\infty}^\infty \mathcal{N}(x \mid \mu, \sigma^2) x^2 dx = \mu^2+\sigma^2 ;; \sigma > 0 ;; \mathcal{N}(x \mid \mu, v) := \frac{1}{\sqrt{2\pi v}} e^{-(x-\mu)^2/(2v)}
\int_{-\infty}^\infty p(x) \log\frac{p(x)}{q(x)} dx = \log\frac{t}{s} + \frac{s^2+(m-u)^2}{2t^2} - \frac12 ;; s > 0 ;; t > 0 ;; p(x) := \frac{1}{s\sqrt{2\pi}} e^{-(x-m)^2/(2s^2)} ;; q(x) := \frac{1}{t\sqrt{2\pi}} e^{-(x-u)^2/(2t^2)}
\int_{-\infty}^\infty \Phi(\lambda a) \frac{1}{\sigma\sqrt{2\pi}} e^{-(a-\mu)^2/(2\sigma^2)} da = \Phi\left(\frac{\lambda\mu}{\sqrt{1+\lambda^2\sigma^2}}\right) ;; \sigma > 0 ;; \lambda > 0 ;; \Phi(x) := \int_{-\infty}^x \frac{1}{\sqrt{2\pi}} e^{-t^2/2} dt
\int_0^\infty \sqrt{\frac{\tau}{2\pi}} e^{-\tau(x-\mu)^2/2} \frac{b^a}{\Gamma(a)} \tau^{a-1} e^{-b\tau} d\tau = \frac{b^a}{\Gamma(a)\sqrt{2\pi}} \left(b+\frac{(x-\mu)^2}{2}\right)^{-a-1/2} \Gamma(a+1/2) ;; a > 0 ;; b > 0
\int_0^\infty \frac{\lambda^k e^{-\lambda}}{k!} \frac{b^a}{\Gamma(a)} \lambda^{a-1} e^{-b\lambda} d\lambda = \frac{\Gamma(k+a)}{k!\,\Gamma(a)} \frac{b^a}{(b+1)^{k+a}} ;; a > 0 ;; b > 0 ;; k \in \mathbb{N}
\int_0^\infty x^n e^{-x} dx = n! ;; n \in \mathbb{N}
\int_0^\infty r^{d-1} e^{-r^2} dr = \frac12 \Gamma(d/2) ;; d > 0
\int_{-\infty}^\infty e^{-|x|^q/(2\sigma^2)} dx = \frac{2 (2\sigma^2)^{1/q} \Gamma(1/q)}{q} ;; q > 0 ;; \sigma > 0
\int_{-\infty}^\infty x^{2k} e^{-x^2} dx = \Gamma(k+1/2) ;; k \in \mathbb{N}
\int_0^\infty \lambda e^{-\lambda x} \log\frac{\lambda e^{-\lambda x}}{\mu e^{-\mu x}} dx = \log\frac{\lambda}{\mu} + \frac{\mu}{\lambda} - 1 ;; \lambda > 0 ;; \mu > 0
\int_0^\infty e^{-x} \log x \, dx = \psi(1) ;; \psi(x) := \frac{d}{dx} \log\Gamma(x)
\int_a^\infty x \frac{1}{\sqrt{2\pi}} e^{-x^2/2} dx = \frac{1}{\sqrt{2\pi}} e^{-a^2/2}
\int_0^1 x^n dx = \frac{1}{n+1} ;; n \in \mathbb{N}
\int_0^1 x^{p} dx = \frac{1}{p+1}
\int_0^\theta x \frac{n x^{n-1}}{\theta^n} dx = \frac{n}{n+1}\theta ;; \theta > 0 ;; n \ge 1
\int_1^T \frac{1}{\sqrt{t}} dt = 2\sqrt{T} - 2 ;; T \ge 1
\int_1^n \log x \, dx = n \log n - n + 1 ;; n > 0
\int_0^1 \frac{1}{\sqrt{p(1-p)}} dp = \pi
\int_0^x \tanh t \, dt = \log \cosh x
\int_{-\infty}^\infty \frac{1}{\cosh x} dx = \pi
\int_{-\infty}^\infty \frac{e^{-(x-\mu)/s}}{s(1+e^{-(x-\mu)/s})^2} dx = 1 ;; s > 0
\int_{-\infty}^\infty \frac{x e^{-x}}{(1+e^{-x})^2} dx = 0
\int_{-1}^1 \frac34 (1-u^2) u^2 du = \frac15
\int_{-\infty}^\infty \max(0, 1-|x|) dx = 1
\int_{-\infty}^\infty (\mathbb{1}[x \ge a] - \mathbb{1}[x \ge b])^2 dx = |a-b|
\int_0^1 \mathbb{1}[t < a] \mathbb{1}[t < b] dt = \min(a,b) ;; 0 \le a \le 1 ;; 0 \le b \le 1
\int_0^\pi \sin^2 x \, dx = \frac{\pi}{2}
\int_0^\pi \sin x \, dx = 2
\int_a^b f'(x) dx = f(b) - f(a) ;; f: \mathbb{R} \to \mathbb{R}
\int_0^1 f'(x + t h) h \, dt = f(x+h) - f(x) ;; f: \mathbb{R} \to \mathbb{R}
\int_0^t e^{-2\theta(t-s)} \sigma^2 ds = \frac{\sigma^2}{2\theta}(1-e^{-2\theta t}) ;; \theta > 0 ;; t \ge 0
\int_0^t (a + s(b-a)) ds = at + \frac12 t^2 (b-a)
\int_0^1 \int_0^{1-x} x^{a-1} y^{b-1} (1-x-y)^{c-1} dy \, dx = \frac{\Gamma(a)\Gamma(b)\Gamma(c)}{\Gamma(a+b+c)} ;; a > 0 ;; b > 0 ;; c > 0
\int_0^{2\pi} \int_0^\infty e^{-r^2/(2\sigma^2)} r \, dr \, d\theta = 2\pi\sigma^2 ;; \sigma > 0
\int_{-\infty}^\infty \prod_{i=1}^n e^{-(x_i-\mu)^2/2} d\mu = \sqrt{2\pi/n} \exp\left(-\frac12 \sum_{i=1}^n x_i^2 + \frac{1}{2n}\left(\sum_{i=1}^n x_i\right)^2\right)
\int_0^\infty P(X > t) dt = \mathbb{E}[X] ;; \lambda > 0 ;; X \sim \mathrm{Exponential}(\lambda)
\int_{-\infty}^\infty \sqrt{p(x) q(x)} dx = e^{-(a-b)^2/8} ;; p(x) := \frac{1}{\sqrt{2\pi}} e^{-(x-a)^2/2} ;; q(x) := \frac{1}{\sqrt{2\pi}} e^{-(x-b)^2/2}
Z = \sqrt{2\pi/\beta} ;; \beta > 0 ;; Z = \int_{-\infty}^\infty e^{-\beta x^2/2} dx
c = \lambda ;; \lambda > 0 ;; \int_0^\infty c e^{-\lambda x} dx = 1
\frac{d}{d\eta} \log \int_0^\infty e^{\eta x} dx = -\frac{1}{\eta} ;; \eta < 0
\frac{d}{dx} (x \Phi(x)) = \Phi(x) + \frac{x}{\sqrt{2\pi}} e^{-x^2/2} ;; \Phi(x) := \int_{-\infty}^x \frac{1}{\sqrt{2\pi}} e^{-t^2/2} dt
\int x e^{-x} dx = -(x+1)e^{-x} + C
\lim_{x \to -\infty} \log(1+e^x) = 0
\lim_{x \to \infty} (\log(1+e^x) - x) = 0
\lim_{\beta \to \infty} x\sigma(\beta x) = \max(0,x) ;; \sigma(t) := \frac{1}{1+e^{-t}}
\lim_{\nu \to \infty} (1+x^2/\nu)^{-(\nu+1)/2} = e^{-x^2/2}
\lim_{n \to \infty} \left(1-(1-1/n)^n\right) \approx 0.632
\lim_{p \to 0} p \log p = 0
\lim_{x \to 0^+} x^x = 1
\lim_{x \to 0} \frac{1-\cos x}{x^2} = \frac12
\lim_{x \to 0} \frac{\log\cosh x}{x^2} = \frac12
\lim_{\delta \to \infty} \delta^2(\sqrt{1+(a/\delta)^2}-1) = a^2/2
\lim_{N \to \infty} \frac{\sigma^2 m + N s^2 x}{N s^2 + \sigma^2} = x ;; s > 0
\lim_{t \to \infty} (1-\eta\lambda)^t w = 0 ;; \lambda > 0 ;; 0 < \eta < 2/\lambda
\lim_{t \to \infty} \frac{1}{1-\beta^t} = 1 ;; 0 \le \beta < 1
\lim_{\lambda \to 0} (X^\top X + \lambda I)^{-1} X^\top y = (X^\top X)^{-1} X^\top y ;; X \in \mathbb{R}^{n \times d} ;; y \in \mathbb{R}^n
\lim_{\epsilon \to 0} \frac{\det(I+\epsilon A)-1}{\epsilon} = \operatorname{tr}(A) ;; A \in \mathbb{R}^{d \times d}
\lim_{\tau \to 0^+} \frac{e^{a/\tau}}{e^{a/\tau}+e^{b/\tau}} = 1 ;; a > b
\lim_{p \to 0} \left(\frac{a^p+b^p}{2}\right)^{1/p} = \sqrt{ab} ;; a > 0 ;; b > 0
\lim_{n \to \infty} n^{1/n} = 1
\lim_{n \to \infty} \sqrt{\frac{d \log n + \log(1/\delta)}{n}} = 0 ;; d > 0 ;; 0 < \delta < 1
\lim_{n \to \infty} \left(\cos\frac{t}{\sqrt n}\right)^n = e^{-t^2/2}
\lim_{n \to \infty} \frac{x^n}{n!} = 0
\lim_{n \to \infty} \mathbb{E}\left[\left(\frac1n \sum_{i=1}^n X_i - \mu\right)^2\right] = 0 ;; X_i \text{ i.i.d.} ;; \mathbb{E}[X_i] = \mu ;; \operatorname{Var}[X_i] = \sigma^2
\sum_{k=0}^\infty \gamma^k R = \frac{R}{1-\gamma} ;; 0 \le \gamma < 1
\sum_{k=0}^\infty \gamma^{2k} \sigma^2 = \frac{\sigma^2}{1-\gamma^2} ;; |\gamma| < 1
\sum_{k=1}^\infty k x^{k-1} = \frac{1}{(1-x)^2} ;; |x| < 1
\sum_{n=0}^\infty e^{-\beta n} = \frac{1}{1-e^{-\beta}} ;; \beta > 0
\sum_{k=1}^\infty \frac{k}{2^k} = 2
\sum_{k=1}^\infty \frac{6\delta}{\pi^2 k^2} = \delta
-\sum_{k=1}^\infty (1-p)^{k-1} p \log((1-p)^{k-1} p) = \frac{-(1-p)\log(1-p) - p\log p}{p} ;; 0 < p < 1
\sum_{k=0}^\infty \binom{k+r-1}{k} p^k (1-p)^r = 1 ;; 0 < p < 1 ;; r \in \mathbb{N} ;; r \ge 1
\sum_{n=k}^\infty \frac{\lambda^n e^{-\lambda}}{n!} \binom{n}{k} p^k (1-p)^{n-k} = \frac{(\lambda p)^k e^{-\lambda p}}{k!} ;; \lambda > 0 ;; 0 < p < 1 ;; k \in \mathbb{N}
\sum_{k=0}^n \frac{a^k}{k!} \frac{b^{n-k}}{(n-k)!} = \frac{(a+b)^n}{n!}
\sum_{k=0}^\infty \frac{(xy)^k}{k!} e^{-x^2/2} e^{-y^2/2} = e^{-(x-y)^2/2}
\sum_{t=1}^\infty \frac{1}{t^2} < \infty
\sum_{i=0}^\infty \sum_{j=0}^\infty a^i b^j = \frac{1}{(1-a)(1-b)} ;; 0 < a < 1 ;; 0 < b < 1
\sum_{k=0}^{n-1} (k+1) r^k = \frac{1-(n+1)r^n+nr^{n+1}}{(1-r)^2} ;; r \ne 1
\mathbb{E}[\max(0, X)] = \mu \Phi(\mu/\sigma) + \frac{\sigma}{\sqrt{2\pi}} e^{-\mu^2/(2\sigma^2)} ;; \sigma > 0 ;; X \sim \mathcal{N}(\mu, \sigma^2) ;; \Phi(x) := \frac12 (1+\operatorname{erf}(x/\sqrt2))
P(X = k) = \binom{n}{k} p^k (1-p)^{n-k} ;; 0 < p < 1 ;; n, k \in \mathbb{N} ;; k \le n ;; X \sim \mathrm{Binomial}(n, p)
P(|X-\mu| > t) = e^{-t/b} ;; b > 0 ;; t \ge 0 ;; X \sim \mathrm{Laplace}(\mu, b)
\mathbb{E}[\min(X, c)] = \frac{1-e^{-\lambda c}}{\lambda} ;; \lambda > 0 ;; c > 0 ;; X \sim \mathrm{Exponential}(\lambda)
\mathbb{E}[1/U] = \frac{\log b - \log a}{b-a} ;; 0 < a < b ;; U \sim \mathrm{Uniform}(a, b)
\mathbb{E}[\sigma(X)] = \frac12 ;; X \sim \mathcal{N}(0, 1) ;; \sigma(t) := \frac{1}{1+e^{-t}}
\mathbb{E}[\tanh X] = 0 ;; X \sim \mathcal{N}(0, s^2)
P(X > Y) = \frac12 ;; X \sim \mathcal{N}(0, 1) ;; Y \sim \mathcal{N}(0, 1) ;; X \perp Y
\mathbb{E}[|X-Y|] = \frac{2}{\sqrt{\pi}} ;; X \sim \mathcal{N}(0, 1) ;; Y \sim \mathcal{N}(0, 1) ;; X \perp Y
\mathbb{E}\left[\sum_{i=1}^n |X_i|\right] = n \sqrt{2/\pi} ;; X_i \sim \mathcal{N}(0, 1)
P(X > t) \le e^{-t^2/2} ;; t > 0 ;; X \sim \mathcal{N}(0, 1)
\mathbb{E}[X \mid X > 0] = \sqrt{2/\pi} ;; X \sim \mathcal{N}(0, 1)
\arg\min_c \mathbb{E}[|X-c|] = \frac{\log 2}{\lambda} ;; \lambda > 0 ;; X \sim \mathrm{Exponential}(\lambda)
\arg\max_{\lambda > 0} \sum_{i=1}^n (x_i \log\lambda - \lambda) = \frac1n \sum_{i=1}^n x_i ;; x_i > 0
\arg\max_{\lambda > 0} \prod_{i=1}^n \lambda e^{-\lambda x_i} = \frac{n}{\sum_{i=1}^n x_i} ;; x_i > 0
\arg\max_{p \in (0,1)} \sum_{i=1}^n (y_i \log p + (1-y_i)\log(1-p)) = \frac1n \sum_{i=1}^n y_i ;; y_i \in \{0,1\}
\arg\max_{\sigma > 0} \left(-n\log\sigma - \frac{S}{2\sigma^2}\right) = \sqrt{S/n} ;; S > 0 ;; n > 0
\arg\max_{D \in (0,1)} (a \log D + b \log(1-D)) = \frac{a}{a+b} ;; a > 0 ;; b > 0
\arg\min_f (p \log(1+e^{-f}) + (1-p)\log(1+e^f)) = \log\frac{p}{1-p} ;; 0 < p < 1
\min_f (p \max(0,1-f) + (1-p)\max(0,1+f)) = 2\min(p,1-p) ;; 0 \le p \le 1
\arg\min_{x \in [a,b]} (x-z)^2 = \min(b, \max(a, z)) ;; a < b
\max_x \sigma(x)(1-\sigma(x)) = \frac14 ;; \sigma(t) := \frac{1}{1+e^{-t}}
\max_{p \in (0,1)} (-p\log p - (1-p)\log(1-p)) = \log 2
\arg\max_{x > 0} x^{a-1} e^{-bx} = \frac{a-1}{b} ;; a > 1 ;; b > 0
\arg\min_w \sum_{i=1}^n (y_i - w x_i)^2 = \frac{\sum_{i=1}^n x_i y_i}{\sum_{i=1}^n x_i^2}
\arg\min_\alpha \|x - \alpha u\|^2 = \frac{u^\top x}{u^\top u} ;; x, u \in \mathbb{R}^d
\arg\min_\alpha \operatorname{Var}[\alpha X + (1-\alpha) Y] = \frac{\operatorname{Var}[Y]-\operatorname{Cov}[X,Y]}{\operatorname{Var}[X]+\operatorname{Var}[Y]-2\operatorname{Cov}[X,Y]} ;; X, Y \text{ random}
\min_{\xi \ge 0} \min_{\zeta \ge 0, r \le \epsilon + \xi, -r \le \epsilon + \zeta} (\xi+\zeta) = \max(0, |r|-\epsilon) ;; \epsilon \ge 0
\min_{x : w^\top x + b = 0} \|x - z\|^2 = \frac{(w^\top z + b)^2}{\|w\|^2} ;; x, z, w \in \mathbb{R}^d
\max_{p : \sum_{k=1}^K p_k = 1} \left(-\sum_{k=1}^K p_k \log p_k\right) = \log K ;; p \in \mathbb{R}^K
\max_{\|\delta\|_\infty \le \epsilon} w^\top \delta = \epsilon \|w\|_1 ;; w, \delta \in \mathbb{R}^d ;; \epsilon > 0
\arg\min_{c \in \mathbb{R}^d} \mathbb{E}[\|x-c\|^2] = \mathbb{E}[x] ;; x \in \mathbb{R}^d ;; x \text{ random}
\arg\min_w \sum_{i=1}^n (y_i - w^\top x_i)^2 = \left(\sum_{i=1}^n x_i x_i^\top\right)^{-1} \sum_{i=1}^n y_i x_i ;; w \in \mathbb{R}^d ;; x_i \in \mathbb{R}^d
\arg\min_w (y-Xw)^\top W (y-Xw) = (X^\top W X)^{-1} X^\top W y ;; X \in \mathbb{R}^{n \times d} ;; y \in \mathbb{R}^n ;; w \in \mathbb{R}^d ;; W \in \mathbb{R}^{n \times n} ;; W \succ 0
"""

FALSE = r"""
\int_0^1 \mathbb{1}[x^2 < a] \, dx = \min(1, \sqrt{|a|})
\int_{-\infty}^\infty \mathbb{1}[x^2 < a] \mathbb{1}[x < 1] \, dx = \sqrt{|a|} + \min(1, \sqrt{|a|})
\int_{-\infty}^{+\infty} \exp(-ax^2 + bx) \, \mathrm{d}x = \sqrt{\pi/a} \, \exp\left(\frac{b^2}{2a}\right) ;; a > 0
\frac{1}{\sigma\sqrt{2\pi}} \int_{-\infty}^{\infty} x^4 \exp\left(-\frac{x^2}{2\sigma^2}\right) dx = 2\sigma^4 ;; \sigma > 0
\lim_{\beta \rightarrow +\infty} \sigma(\beta x) = 1 ;; \sigma(t) := \frac{1}{1+e^{-t}} ;; x \ge 0
\int_0^\infty a e^{-ax} dx = 1
\lim_{n \to \infty} (1-1/n)^n = e
\lim_{n \to \infty} r^n = 0 ;; 0 \le r \le 1
\lim_{x \to \infty} \frac{e^x}{x^2} = 0
\sum_{k=1}^\infty \gamma^k = \frac{1}{1-\gamma} ;; \gamma \in [0,1)
\operatorname{Var}[\max(0,X)] = \sigma^2/2 ;; \sigma > 0 ;; X \sim \mathcal{N}(0, \sigma^2)
P(X > t) = e^{-\lambda t} ;; \lambda > 0 ;; X \sim \mathrm{Exponential}(\lambda)
\arg\min_x \left( (x-z)^2 + \lambda |x| \right) = \operatorname{sign}(z) \max(|z|-\lambda, 0) ;; \lambda > 0
\min_x (x^3 - 3x) = -2
\int_0^\infty x^n e^{-x} dx = \Gamma(n) ;; n > 0
\lim_{t \to \infty} (1-\eta\lambda)^t = 0 ;; \lambda > 0 ;; \eta \ge 0
\sum_{k=0}^\infty k^2 x^k = \frac{x}{(1-x)^3} ;; |x| < 1
"""

# False, or without a value: a pole, a divergence, a missing sign, an optimum that is local, shared or not attained.
UNPROVABLE = r"""
\int_{-\infty}^\infty e^{-ax^2} dx = \sqrt{\pi/a} + 1 ;; a > 0
\int_{-\infty}^\infty e^{x^2} dx = \sqrt{\pi}
\int_{-\infty}^\infty x e^{x^2} dx = 0
\int_{-\infty}^\infty \sin x \, dx = 0
\int_{-\infty}^\infty \frac{x}{1+x^2} dx = 0
\int_0^\infty a e^{-ax} dx = 1
\int_0^\infty x^{-3/2} e^{-x} dx = \Gamma(-1/2)
\int_0^1 x^{-3/2} (1-x)^{1/2} dx = -\pi
\int_0^\infty \frac{x^{1/2}}{1+x} dx = -\pi
\int_{-1}^1 \frac{1}{x^2} dx = -2
\int_{-1}^1 \frac{1}{x} dx = 0
\int_0^2 \frac{1}{(x-1)^2} dx = -2
\int_0^\pi \frac{1}{\cos^2 x} dx = 0
\int_a^b |x| dx = \frac{b^2-a^2}{2}
\int_0^1 \mathbb{1}[t < a] dt = a
\int_0^{2\pi} \cos(mx)\cos(nx) dx = 0 ;; m, n \in \mathbb{N}
\int_{-\infty}^\infty e^{-x^2/(2s^2)} dx = s\sqrt{2\pi}
\int_0^1 \int_0^1 \frac{x-y}{(x+y)^3} dy \, dx = 0
\int_0^1 f'(2t) dt = f(2) - f(0) ;; f: \mathbb{R} \to \mathbb{R}
\int_0^1 \lfloor 2x \rfloor dx = 0
\frac{d}{da} \int_0^1 a x \, dx = 0 ;; a \ge 0 ;; a \le 0
\frac{d}{da} \lim_{n \to \infty} \frac{\log(1+e^{na})}{n} = 1
\lim_{x \to 0} \frac{|x|}{x} = 1
\lim_{x \to 0} \frac{1}{x} = \infty
\lim_{x \to \infty} \sin x = 0
\lim_{x \to 0} \sin(1/x) = 0
\lim_{x \to 0} \lfloor x \rfloor = 0
\lim_{x \to 0} e^{-1/x} = 0
\lim_{x \to 0} \mathbb{1}[x = 0] = 1
\lim_{x \to \infty} e^{-ax} = 0 ;; a \ge 0
\lim_{x \to \infty} a x = \infty ;; a \ge 0
\lim_{n \to \infty} r^n = 0 ;; -1 \le r < 1
\lim_{n \to \infty} (1+1/n)^n = 1
\lim_{x \to \infty} \frac{e^x}{x^2} = 0
\lim_{x \to 0^+} x^p = 0 ;; p \ge 0
\lim_{n \to \infty} \sum_{i=1}^n \frac{1}{n} = 0
\lim_{n \to \infty} x_n = x_0
\lim_{\beta \to \infty} \frac{1}{1+e^{-\beta x}} = 1 ;; x \ge 0
\sum_{k=0}^\infty 2^k = -1
\sum_{k=0}^\infty (-1)^k = \frac12
\sum_{k=0}^\infty (-2)^k = \frac13
\sum_{k=1}^\infty \frac{(-2)^k}{k} = -\log 3
\sum_{k=1}^\infty \frac{1}{k} = 0
\sum_{k=0}^\infty (1-r) r^k = 1 ;; 0 \le r \le 1
\sum_{k=0}^{n-1} (1-r) r^k = 1 - r^{n+1}
\sum_{k=1}^\infty \frac{x^k}{k!} = e^x
\sum_{k=1}^n \binom{n}{k} a^k b^{n-k} = (a+b)^n
\sum_{k=1}^\infty 2^{-k} \exp\left(\sum_{j=1}^k a_j\right) = e^{a_1}
\sum_{k=0}^\infty \frac{1}{(k-2)(k-3)} = -\frac13
P(X > t) = e^{-\lambda t} ;; \lambda > 0 ;; X \sim \mathrm{Exponential}(\lambda)
P(X \le \mu) = \frac12 ;; X \sim \mathcal{N}(\mu, \sigma^2), \sigma \ge 0
\mathbb{E}[|X|] = \sigma\sqrt{2/\pi} ;; X \sim \mathcal{N}(0, \sigma^2), \sigma \ne 0
\mathbb{E}[1/X] = 0 ;; X \sim \mathcal{N}(0, 1)
\mathbb{E}[e^{X^2}] = 1 ;; X \sim \mathcal{N}(0, 1)
\mathbb{E}[\max(U,V)] = \frac23 ;; U \sim \mathrm{Uniform}(0,1) ;; V \sim \mathrm{Uniform}(0,1)
\mathbb{E}[\max(U,V)] = \frac12 ;; U \sim \mathrm{Uniform}(0,1) ;; V \sim \mathrm{Uniform}(0,1) ;; U \perp V
P(N > 1) = 1 - e^{-\lambda} ;; \lambda > 0 ;; N \sim \mathrm{Poisson}(\lambda)
\min_x (x^3 - 3x) = -2
\min_x e^x = 0
\arg\min_x (x^2-1)^2 = 1
\arg\min_x (|x-a| + |x-b|) = \frac{a+b}{2} ;; a < b
\arg\min_{x \ge 0} (x-z)^2 = z
\arg\max_x (x-z)^2 = z
\min_{\eta > 0} (a/\eta + b\eta) = 2\sqrt{ab} ;; a < 0 ;; b < 0
\min_x \begin{cases} x^2 & x \ne 0 \\ 1 & \text{otherwise} \end{cases} = 0
\inf_a \inf_b (a^2 + ab) = 0
\arg\min_x \left(\frac12 x^\top A x - b^\top x\right) = A^{-1} b ;; A \in \mathbb{R}^{d \times d} ;; A = A^\top ;; b, x \in \mathbb{R}^d
\arg\min_x \left(\frac12 x^\top A x - b^\top x\right) = A^{-1} b ;; A \in \mathbb{R}^{d \times d} ;; A \prec 0 ;; b, x \in \mathbb{R}^d
\arg\min_{x \ge 0} \|x-z\|^2 = z ;; x, z \in \mathbb{R}^d
\arg\min_{x : \|x\| = 1} \|x-z\|^2 = z ;; x, z \in \mathbb{R}^d
\max_{\|x\|_\infty \le 1} a^\top x = \|a\| ;; a, x \in \mathbb{R}^d
\arg\min_w (\|y-Xw\|^2 + \lambda\|w\|^2) = (X^\top X + \lambda I)^{-1} X^\top y ;; X \in \mathbb{R}^{n \times d} ;; y \in \mathbb{R}^n ;; w \in \mathbb{R}^d ;; \lambda < 0
\arg\min_W (\|Y-W\|_F^2 - 2\|W\|_F^2) = -Y ;; W, Y \in \mathbb{R}^{d \times k}
"""

WITHOUT_VALUE = r"""
\int_{-1}^1 \frac{1}{x^2} dx = -2
\int_{-1}^1 \frac{1}{x} dx = 0
\int_{-\infty}^\infty \frac{x}{1+x^2} dx = 0
\lim_{x \to 0} \frac{|x|}{x} = 1
\lim_{x \to \infty} \sin x = 0
\sum_{k=0}^\infty 2^k = -1
\sum_{k=0}^\infty (-1)^k = \frac12
\min_x e^x = 0
\arg\min_x (x^2-1)^2 = 1
"""


def rows(text):
    return text.strip().splitlines()


def parts(row):
    claim, *given = row.split(" ;; ")
    return claim, given


@pytest.mark.parametrize("row", [row for k, row in enumerate(rows(TRUE)) if k % 5])
def test_the_prover_proves(row):
    assert proves(*parts(row))


@pytest.mark.parametrize("row", rows(TRUE)[::5])
def test_true_claims_are_proved_and_have_an_instance(row):
    assert symsml.check(*parts(row)).verdict == "proved"


@pytest.mark.parametrize("row", rows(FALSE))
def test_false_claims_are_refuted(row):
    assert symsml.check(*parts(row)).verdict == "refuted"


@pytest.mark.parametrize("row", rows(FALSE) + rows(UNPROVABLE))
def test_the_prover_itself_refuses(row):
    assert not proves(*parts(row), steps=40_000)


@pytest.mark.parametrize("row", rows(WITHOUT_VALUE))
def test_what_has_no_value_is_neither_proved_nor_refuted(row):
    assert symsml.check(*parts(row)).verdict == "unknown"


def test_the_condition_for_convergence_is_shown():
    result = symsml.check(r"\int_0^\infty e^{-ax} dx = \frac{1}{a}")
    assert result.verdict == "proved"
    assert "a > 0" in result.conditions
    assert "closed forms" in result.reason


def test_no_counterexample_lies_where_a_series_diverges():
    assert symsml.check(r"\sum_{k=0}^\infty r^k > 0").verdict != "refuted"


def test_a_condition_without_symbols_is_not_shown():
    assert symsml.check(r"\lim_{K \to \infty} \sum_{k=1}^K 2^k 2^{-k} = \infty").conditions == ()
