import os
import subprocess

import pytest

from conn.cli.main import build_parser, main, split_command


@pytest.mark.parametrize(
    ("words", "usage", "status"),
    [
        ("help", "usage: conn [-h]", 0),
        ("--config-dir x help", "usage: conn [-h]", 0),
        ("help hook", "usage: conn hook ", 0),
        ("help policy replay", "usage: conn policy replay ", 0),
        ("help polcy", "conn help: 'polcy' is not one of: attach", 2),
    ],
)
def test_help_is_shown(capsys, words, usage, status):
    with pytest.raises(SystemExit) as ended:
        main(words.split())
    assert ended.value.code == status
    assert "".join(capsys.readouterr()).startswith(usage)


def test_after_two_dashes_help_is_a_program():
    command, rest = split_command(["--", "help"])
    assert build_parser(command).parse_args(rest).command == ["help"]


def test_a_reader_that_has_gone_costs_no_traceback(world):
    gone, output = os.pipe()
    os.close(gone)
    done = subprocess.run(["conn", "doctor"], env=world.env, stdout=output, stderr=subprocess.PIPE)
    os.close(output)
    assert (done.returncode, done.stderr) == (141, b"")
