"""The manual's set-up for Neovim, in a real Neovim."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import program

MANUAL = Path(__file__).parents[2] / "docs/editors.md"
SESSION = """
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


@pytest.mark.skipif(os.name != "posix", reason="starts the server by a shell script")
def test_a_slip_is_shown_and_mended(tmp_path):
    nvim = program("nvim")
    if subprocess.run([nvim, "--clean", "-es", "+if !has('nvim-0.11') | cquit | endif", "+quit"], input=b"").returncode:
        pytest.skip("the set-up needs Neovim 0.11")
    (set_up,) = re.findall(r"```lua\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "session.lua").write_text(set_up + SESSION, encoding="utf-8")
    (tmp_path / "symsml").write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m symsml "$@"\n')
    (tmp_path / "symsml").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_STATE_HOME": str(tmp_path)}
    command = [nvim, "--clean", "-n", "-l", "session.lua"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == ["= a^2 + 3ab + b^2", "So <!-- é😀 --> $$(a + b)^2 = a^2 + 2ab + b^2$$", "✓"]
