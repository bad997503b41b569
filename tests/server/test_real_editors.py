"""The manual's set-ups for Neovim, Helix and Emacs, each in the real editor."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import program

MANUAL = Path(__file__).parents[2] / "docs/editors.md"
WRONG, RIGHT = "$$(a + b)^2 = a^2 + 3ab + b^2$$\n", "$$(a + b)^2 = a^2 + 2ab + b^2$$\n"
EMACS_SESSION = """
(call-interactively 'eglot)
(with-timeout (120 (error "No diagnostic"))
  (while (not (eglot-managed-p)) (accept-process-output nil 0.1))
  (flymake-start)
  (while (not (flymake-diagnostics)) (accept-process-output nil 0.1)))
(let* ((found (car (flymake-diagnostics)))
       (actions (eglot-code-actions (flymake-diagnostic-beg found) (flymake-diagnostic-end found))))
  (eglot-execute (eglot-current-server) (car actions)))
(princ (buffer-string))
"""
NEOVIM_SESSION = """
local function await(what, holds) assert(vim.wait(120000, holds, 20), "no " .. what) end
local function marks() return vim.lsp.inlay_hint.get({ bufnr = 0 }) end
vim.cmd.edit("notes.md")
vim.api.nvim_buf_set_lines(0, 0, -1, false, { "# Notes", "", "So <!-- é😀 --> $$(a + b)^2 = a^2 + 3ab + b^2$$" })
await("diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
local underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("2ab") ~= nil end })
await("mark", function() return #vim.diagnostic.get(0) == 0 and #marks() > 0 end)
io.write(vim.json.encode({ underlined[1], vim.api.nvim_get_current_line(), marks()[1].inlay_hint.label }))
vim.cmd("quitall!")
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="starts the server by a shell script")


def set_up(language):
    (lines,) = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    return lines


@pytest.fixture
def environment(tmp_path):
    """One in which `symsml` is on the PATH, and an editor keeps its own files in the test's folder."""
    (tmp_path / "symsml").write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m symsml "$@"\n')
    (tmp_path / "symsml").chmod(0o755)
    homes = dict.fromkeys(["XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], str(tmp_path))
    return {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "TERM": "xterm", **homes}


def test_neovim_shows_a_slip_and_mends_it(tmp_path, environment):
    nvim = program("nvim")
    if subprocess.run([nvim, "--clean", "-es", "+if !has('nvim-0.11') | cquit | endif", "+quit"], input=b"").returncode:
        pytest.skip("the set-up needs Neovim 0.11")
    (tmp_path / "session.lua").write_text(set_up("lua") + NEOVIM_SESSION, encoding="utf-8")
    command = [nvim, "--clean", "-n", "-l", "session.lua"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == ["= a^2 + 3ab + b^2", "So <!-- é😀 --> $$(a + b)^2 = a^2 + 2ab + b^2$$", "✓"]


@pytest.mark.skipif(not shutil.which("emacs"), reason="Emacs is not installed; at over a gigabyte, CI leaves it out")
def test_emacs_mends_a_slip_in_a_chapter_that_it_takes_for_plain_tex(tmp_path, environment):
    emacs = ["emacs", "-Q", "--batch"]
    if subprocess.run([*emacs, "--eval", "(kill-emacs (if (< emacs-major-version 30) 1 0))"]).returncode:
        pytest.skip("the session needs Emacs 30")
    (tmp_path / "chapter.tex").write_text("\\def\\x{y}\n" + WRONG)
    (tmp_path / "session.el").write_text(set_up("elisp") + EMACS_SESSION)
    command = [*emacs, "chapter.tex", "-l", "session.el"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, input="", capture_output=True, encoding="utf-8")
    assert done.stdout.endswith(RIGHT), done.stderr


@pytest.mark.parametrize("name", ["notes.tex", "notes.md", "notes.qmd", "notes.Rmd"])
def test_helix_shows_a_slip(tmp_path, environment, name):
    import termios

    helix = program("hx")
    (tmp_path / "helix").mkdir()
    (tmp_path / "helix/languages.toml").write_text(set_up("toml"))
    (tmp_path / name).write_text(WRONG)
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    shown, warning = b"", "●".encode()
    with subprocess.Popen([helix, name], cwd=tmp_path, env=environment, start_new_session=True, **streams) as editor:
        os.close(terminal)
        try:
            while warning not in shown and select.select([screen], [], [], 120)[0]:
                shown += os.read(screen, 1 << 16)
        finally:
            editor.terminate()
            os.close(screen)
    assert warning in shown
