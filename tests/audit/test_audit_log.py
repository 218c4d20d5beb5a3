import fcntl
import json
import os
import re
import subprocess
import sys
from itertools import islice

import pytest

from conn.audit import log, read
from conn.audit.log import AuditError, AuditLog
from conn.audit.read import LogReader, newest_first, records


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config"


def write(config, *numbers):
    for number in numbers:
        AuditLog(str(config)).write("main", "human", "human_exec", id=number)


def ids(found):
    return [record["id"] for record in found]


def test_a_record_starts_with_the_common_fields_and_is_private(config):
    AuditLog(str(config)).write("main", "agent:a", "exec", cmd="ls")
    [record] = records(str(config))
    assert list(record) == ["v", "ts", "session", "actor", "action", "cmd"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", record.pop("ts"))
    assert record == {"v": 1, "session": "main", "actor": "agent:a", "action": "exec", "cmd": "ls"}
    assert (config / "audit.jsonl").stat().st_mode & 0o777 == 0o600
    assert config.stat().st_mode & 0o777 == 0o700


def test_a_log_that_others_can_read_is_made_private(config):
    write(config, 1)
    (config / "audit.jsonl").chmod(0o644)
    write(config, 2)
    assert (config / "audit.jsonl").stat().st_mode & 0o777 == 0o600


def test_any_text_survives_and_stays_one_harmless_line(config):
    text = "a\nb\x1b[2J\u202e\ud800é\x7f"
    AuditLog(str(config)).write("main", "human", "human_exec", cmd=text)
    assert (config / "audit.jsonl").read_text().removesuffix("\n").isprintable()
    assert next(records(str(config)))["cmd"] == text


WRITER = """
import sys
from conn.audit import log
log.ROTATE_AT_BYTES = 300_000
for number in range(60):
    log.AuditLog(sys.argv[1]).write(sys.argv[2], "human", "x", id=number, cmd="x" * 150 * number)
"""


def test_twenty_writers_lose_and_interleave_nothing_while_the_log_rotates(config):
    names = [f"s{number}" for number in range(20)]
    followed = []
    with LogReader(str(config)) as follower:
        writers = [subprocess.Popen([sys.executable, "-c", WRITER, config, n]) for n in names]
        while any(writer.poll() is None for writer in writers):
            followed += follower.added()
        followed += follower.added()
    assert [writer.returncode for writer in writers] == [0] * 20
    files = list(config.iterdir())
    assert len(files) > 10
    assert len([json.loads(row) for file in files for row in file.read_text().splitlines()]) == 1200
    found = list(records(str(config)))
    for name in names:
        assert ids(record for record in found if record["session"] == name) == list(range(60))
    assert followed == found == list(newest_first(str(config)))[::-1]


@pytest.mark.parametrize(
    "debris", [b'{"v": 1, "ts": "20', b"\0\0\0", b"\xff\xfe{", b"[1]\n", b"{}\n"]
)
def test_a_torn_record_hides_no_other(config, debris):
    write(config, 1)
    with open(config / "audit.jsonl", "ab") as file:
        file.write(debris)
    assert ids(records(str(config))) == ids(newest_first(str(config))) == [1]
    write(config, 2)
    assert ids(records(str(config))) == [1, 2]
    assert ids(newest_first(str(config))) == [2, 1]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_named(config):
    config.mkdir()
    (config / "audit.jsonl").symlink_to("/dev/full")
    with pytest.raises(AuditError, match=r"audit\.jsonl: No space left on device"):
        write(config, 1)


def test_a_write_that_stops_half_way_leaves_the_log_as_it_was(config):
    write(config, 1)
    before = (config / "audit.jsonl").read_bytes()
    program = f"""
import resource
from conn.audit.log import AuditLog
resource.setrlimit(resource.RLIMIT_FSIZE, ({len(before) + 10},) * 2)
AuditLog({str(config)!r}).write("main", "human", "human_exec", id=2)
"""
    done = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert re.search("AuditError: .*File too large", done.stderr)
    assert (config / "audit.jsonl").read_bytes() == before


def test_an_unwritable_log_is_named_and_works_again_once_mended(config):
    (config / "audit.jsonl").mkdir(parents=True)
    audit = AuditLog(str(config))
    with pytest.raises(AuditError, match="Is a directory"):
        audit.write("main", "human", "human_exec", id=1)
    (config / "audit.jsonl").rmdir()
    audit.write("main", "human", "human_exec", id=2)
    assert ids(records(str(config))) == [2]


def test_a_stuck_writer_does_not_hang_the_others(config, monkeypatch):
    monkeypatch.setattr(log, "LOCK_WAIT_SECONDS", 0.01)
    write(config, 1)
    with open(config / "audit.jsonl") as stuck:
        fcntl.flock(stuck, fcntl.LOCK_EX)
        with pytest.raises(AuditError, match="keeps it locked"):
            write(config, 2)


def test_rotation_keeps_every_record_though_old_files_are_deleted(config, monkeypatch):
    monkeypatch.setattr(log, "ROTATE_AT_BYTES", 1)
    write(config, 1, 2, 3)
    (config / "audit-000001.jsonl").unlink()
    write(config, 4)
    assert sorted(os.listdir(config)) == ["audit-000002.jsonl", "audit-000003.jsonl", "audit.jsonl"]
    assert ids(records(str(config))) == [2, 3, 4]


def test_the_newest_records_come_without_reading_the_rest(config, monkeypatch):
    write(config, *range(3000))
    parsed = []
    loads = json.loads
    monkeypatch.setattr(read.json, "loads", lambda line: parsed.append(line) or loads(line))
    assert ids(islice(newest_first(str(config)), 2)) == [2999, 2998]
    assert len(parsed) < 10


def test_no_log_is_an_empty_log(config):
    assert list(records(str(config))) == list(newest_first(str(config))) == []


def test_a_follower_waits_for_the_rest_of_a_record(config):
    write(config, 1)
    with open(config / "audit.jsonl", "ab", buffering=0) as file:
        file.write(b'{"action": "x", ')
        with LogReader(str(config)) as reader:
            assert reader.added() == []
            file.write(b'"id": 2}\n')
            assert ids(reader.added()) == [2]


@pytest.mark.parametrize("clear", [os.unlink, lambda path: os.truncate(path, 0)])
def test_a_follower_goes_on_when_the_log_is_cleared(config, clear):
    write(config, 1, 2, 3)
    with LogReader(str(config)) as reader:
        clear(config / "audit.jsonl")
        write(config, 4)
        assert ids(reader.added()) == [4]
