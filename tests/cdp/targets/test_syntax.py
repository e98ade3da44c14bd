import random

import pytest
from tabwire.cdp.actions.keys import chord
from tabwire.cdp.errors import UsageError
from tabwire.cdp.targets.syntax import parse

PIECES = [" >> ", ">>", '"', "\\", "'", "text=", "role=", "css=", "nth=", "label=", "[name=", "]", "/", "/i", "(", "e1"]
PIECES += ["dialog", "hidden", "button", " ", "\n", "=", "-1", "٣", "😀", "\0"]


@pytest.mark.parametrize("seed", range(10))
def test_any_string_parses_or_gets_a_clear_error(seed):
    rng, parsed = random.Random(seed), 0
    for _ in range(1000):
        try:
            parsed += bool(parse("".join(rng.choices(PIECES, k=rng.randint(0, 7)))))
        except UsageError as error:
            assert str(error).endswith(".")
    assert 300 < parsed < 1000


@pytest.mark.parametrize("seed", range(10))
def test_quotes_protect_any_text(seed):
    rng = random.Random(seed)
    for _ in range(200):
        texts = [" ".join(("x" + "".join(rng.choices(PIECES, k=5))).split()) for _ in range(rng.randint(1, 3))]
        target = " >> ".join('"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' for text in texts)
        assert [(step.wanted.text, step.wanted.exact) for step in parse(target)] == [(text, True) for text in texts]


def test_a_step_is_a_ref_then_a_keyword_then_a_prefix_then_text():
    kinds = [step.kind for step in parse("e12 >> dialog >> css=a >> e12x >> enabled >> nth=2 >> hidden")]
    assert kinds == ["ref", "dialog", "css", "bare", "enabled", "nth", "hidden"]


@pytest.mark.parametrize(
    "combination", ["a", "+", "Control++", "Shift+Tab", "ctrl+alt+Delete", "Meta+Shift+z", "é", " "]
)
def test_every_key_that_goes_down_comes_up(combination):
    events = chord(combination)
    downs, ups = events[: len(events) // 2], events[len(events) // 2 :]
    assert [event.key for event in downs] == [event.key for event in reversed(ups)]
    assert not any(event.down for event in ups)
    assert ups[-1].modifiers in (0, 8 * (combination == "+"))


def test_shortcuts_on_macos_carry_their_editing_command():
    assert chord("Meta+A", "darwin")[1].commands == ["selectAll"]
    assert chord("Control+A", "linux")[1].commands == ()
