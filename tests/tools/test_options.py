import pytest

from conn.tools.options import read, values


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-n a b", [("-n", "a"), (None, "b")]),
        ("-na b", [("-n", "a"), (None, "b")]),
        ("-itn a b", [("-n", "a"), (None, "b")]),
        ("--name=a --name b", [("--name", "a"), ("--name", "b")]),
        ("--name= b", [("--name", ""), (None, "b")]),
        ("--debug a", [("--debug", None), (None, "a")]),
        ("- -- -n a", [(None, "-"), ("--", None), (None, "-n"), (None, "a")]),
        ("-n", [("-n", None)]),
    ],
)
def test_options_are_told_from_operands(words, expected):
    found = read(words.split(), "-n= --name= --debug")
    assert [(argument.option, argument.value) for argument in found] == expected


def test_the_value_of_another_option_is_not_an_option():
    assert values(["-h", "-c", "-c", "wanted"], "-h=", "-c=") == ["wanted"]
