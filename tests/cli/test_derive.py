import shlex
import sys
from pathlib import Path

import pytest

from symsml.cli import main

FILES = {
    "walks.csv": "Sky,Wind,Go\nsun,low,yes\nsun,high,yes\nrain,low,no\n",
    "ragged.csv": "Sky,Go\nsun\n",
    "X.txt": "1 0\n2 1\n3 0\n-1 0\n-2 1\n-3 0\n",
    "Y.txt": "1\n1\n1\n0\n0\n0\n",
    "short.txt": "1\n-1\n",
}


@pytest.fixture
def derive(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def run(line):
        try:
            status = main(["derive", *shlex.split(line)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("discriminant --means '0,0.1; 0,0.2' --covariances '1,0; 0,1' --priors 1/2,0.5", "x₂ = 3/20"),
        ("id3 --table walks.csv --target Go", "The split is on Sky"),
        ("perceptron --points -3,-4 --labels -1", "w = (3, 4)ᵀ"),
        ("svr --points '1; 2' --targets 17/19,2 --epsilon 0.1 --regularization 1", "0.8947"),
        ("regularization --data X.txt Y.txt --seed 1", "X.txt and Y.txt. A random split with the seed 1 gives 3"),
    ],
)
def test_own_inputs(derive, line, expected):
    status, out, err = derive(line)
    assert (status, err) == (0, "")
    assert expected in " ".join(out.split())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("discriminant --means '0,0; 1,1' --covariances '1,2; 2,1'", "not positive definite"),
        ("discriminant --means '0; 1' --covariances 1 2 --priors 0.5,0.6", "sum to 11/10"),
        ("discriminant --means '0,0; 1' --covariances 1", "--means: the rows differ in length"),
        ("id3 --table ragged.csv --target Go", "ragged.csv, line 2: the header has 2 cells"),
        ("id3 --table walks.csv --target Run", "no column 'Run'"),
        ("id3 --table absent.csv --target Go", "can't read absent.csv"),
        ("id3 --table walks.csv", "--table needs --target"),
        ("perceptron --points '1,1; 2,2' --labels 1,-1", "not separable"),
        ("perceptron --points 'exit(0)' --labels 1", "--points: 'exit(0)' is not a number"),
        ("perceptron --points 1 --targets 1", "--targets belongs to svr; perceptron takes --points, --labels"),
        ("svr --points 1", "--points needs --targets"),
        ("x^2", "write --expression before it"),
        ("ridge --seed 0", "ridge takes no inputs"),
        ("--plot a.png", "name a topic"),
        ("regularization --data X.txt short.txt", "X.txt has 6 rows and short.txt 2"),
        ("regularization --data X.txt Y.txt --seed -1", "the seed must be"),
        ("id3 --plot absent/tree.svg", "can't write absent/tree.svg: No such file"),
        ("id3 --plot walks.csv", "must end in one of .png"),
        ("perceptron --points 1,2,3 --labels 1 --plot a.png", "there is no plot"),
    ],
)
def test_bad_input_names_its_cause(derive, line, cause):
    status, out, err = derive(line)
    assert (status, out) == (2, "")
    assert cause in err
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


def test_one_plot_goes_to_the_file(derive):
    assert derive("id3 --plot tree.png")[::2] == (0, "Wrote tree.png\n")
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")


def test_several_plots_are_panels_of_the_named_file(derive):
    Path("run-steered.svg").write_text("mine")
    assert derive("perceptron --plot run.svg")[::2] == (0, "Wrote run.svg\n")
    assert sorted(map(str, Path().glob("*.svg"))) == ["run-steered.svg", "run.svg"]
    assert Path("run-steered.svg").read_text() == "mine"
    image = Path("run.svg").read_text()
    assert "<!-- Steered -->" in image and "<!-- Misled -->" in image
    assert image.count("<!-- updated on -->") == 2


def test_a_missing_extra_says_how_to_install_it(derive, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.datasets", None)
    status, _, err = derive("regularization")
    assert status == 2
    assert "pip install scikit-learn" in err


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"--expression '\frac{d}{dx} x e^x'", "the product rule"),
        (r"--prove '(a + b)^2 - (a - b)^2 = 4 a b' --format markdown", "$$\n\\begin{aligned}"),
        (r"--solve 'x + y = 3 \text{ and } x - y = 1' --wrt x --wrt y", "So     x = 2\nand    y = 1"),
        ("--maximize -x^2+4x --wrt x --format latex", r"\begin{align*}"),
        (r"--minimize x^2 --wrt x --subject-to 'x \ge 1'", "So     x = 1"),
        ("--complete-square -x^2+4x --wrt x", "So     A = 2\nand    m = 2"),
        (r"--dual x^2 --wrt x --subject-to 'x \ge c' --multipliers u --given 'c > 0'", "where  u ≥ 0"),
    ],
)
def test_a_problem_gets_its_sheet(derive, line, expected):
    status, out, err = derive(line)
    assert (status, err) == (0, "") and expected in out


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("--minimize x^3 --wrt x", 1, "not always positive"),
        ("--prove x+1=x", 1, "refuted"),
        ("--minimize x^2", 2, "--minimize needs --wrt too"),
        ("--expression x --wrt x", 2, "--expression takes no --wrt"),
        ("--given x>0", 2, "--given needs a problem"),
        ("ridge --expression x", 2, "either a topic"),
        ("--expression '(x'", 2, "position"),
    ],
)
def test_a_problem_that_fails_says_why(derive, line, status, message):
    found, out, err = derive(line)
    assert (found, out) == (status, "") and message in err
