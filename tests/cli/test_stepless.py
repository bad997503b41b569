def test_formulas_that_give_no_step_are_noted_and_fail_no_run(check):
    status, _, err = check("--strict", "a.tex", files={"a.tex": r"$x$ and $y$"})
    assert (status, err) == (0, "a.tex: note: no step, such as a = b, was found in its 2 formulas\n")


def test_beside_steps_only_a_page_with_a_display_is_noted(check):
    files = {"a.md": "$x$", "b.md": "$$x + y$$", "c.md": "$$1 + 1 = 2$$ $$x$$", "d.md": r"$$\def\p{1}$$"}
    assert check(*files, files=files)[2] == "b.md: note: no step, such as a = b, was found in its formula\n"
