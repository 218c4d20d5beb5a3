import subprocess
import sys

import pytest

from conn.tools.languages.python_code import danger

DANGEROUS = {
    "deletes files": [
        "import os; os.remove('a')", "import shutil as s; s.rmtree('a')",
        "from os import remove as r; r('a')", "from shutil import *; rmtree('a')",
        "import os; list(map(os.unlink, a))", "[p.unlink() for p in Path('.').glob('*')]",
        "__import__('os').remove('a')", "import os; o = os; o.remove('a')",
        "import os; getattr(os, 'remove')('a')", "import os.path; os.remove('a')",
        "import importlib; importlib.import_module('os').remove('a')", "f'{os.remove(a)}'",
        "sys.modules['os'].remove('a')", "shutil.rmtree(tempfile.gettempdir())",
        "shutil.rmtree(os.path.join(tempfile.mkdtemp(), '..'))",
        "os.remove(os.path.join(tempfile.mkdtemp(), name))",
        "d = tempfile.mkdtemp(); d = 'src'; shutil.rmtree(d)",
    ],
    "deletes data": [
        "df.to_sql('a', c, if_exists='replace')", "requests.request('DELETE', url)",
        "sqlite3.connect(':memory:'); sqlite3.connect('a.db').execute('drop table a')",
        "c.execute('drop table a')", "q = f'DELETE FROM {t}'; c.execute(q)", "db.drop_all()",
        "c.execute(text('truncate a'))", "User.objects.all().delete()", "r.flushall()",
        "boto3.client('s3').delete_bucket(Bucket='a')", "db.users.drop()",
        "c = requests.Session(); c.delete(url)",
    ],
    "overwrites a file": [
        "open('a', 'w')", "open('a', mode='wb')", "open('a', 'r+')", "open('a', m)", "open(*a)",
        "Path('a').write_text('')", "p.open('w')", "import gzip; gzip.open('a', 'wt')",
        "import shutil; shutil.copy('a', 'b')", "df.to_csv('a.csv')", "f.truncate(0)",
        "import os; os.open('a', os.O_WRONLY | os.O_TRUNC)", "zipfile.ZipFile('a', 'w')",
        "import fileinput; fileinput.input('a', inplace=True)", "open('a', **options)",
    ],
    "moves files": ["import os; os.replace('a', 'b')", "p.rename('b')", "p.replace(q)"],
    "changes permissions": ["import os; os.chmod('a', 0)", "p.chmod(0o777)"],
    "runs a program": [
        "import os; os.system('a')", "import subprocess as sp; sp.run(['a'])",
        "from subprocess import check_output; check_output('a')", "os.execvp('a', [])",
    ],
    "ends a process": ["os.kill(1, 9)", "psutil.Process(1).terminate()"],
    "evaluates code": [
        "exec(open('a').read())", "eval(input())", "import builtins; builtins.exec(a)",
        "import os; getattr(os, name)('a')", "import runpy; runpy.run_path('a')",
    ],
    "cannot be read": ["print 'a'", "a\0", "(" * 500, "-" * 100_000 + "1", "'\ud800'"],
}  # fmt: skip

QUIET = [
    "print(1)", "import sys; print(sys.version, sys.executable)", "",
    "import json, sys; print(json.dumps(json.load(sys.stdin), indent=2))",
    "import yaml; yaml.safe_load(open('a.yml'))", "print(open('w', 'rb').read())",
    "open('log', 'a').write('b')", "open('new', 'x')", "open('/dev/null', 'w')",
    "from pathlib import Path; print(Path('a').read_text().replace('b', 'c'))",
    "import ast; ast.parse(open('a.py').read()); ast.literal_eval('1')", "model.eval()",
    "import re; print(re.compile('a').sub('b', 'rm -rf /'))", "a = [1]; a.remove(1)",
    "import platform; print(platform.system())", "print('os.remove(a)')  # eval(b)",
    "import pandas; df.rename(columns={'a': 'b'}).drop('c', axis=1).replace(names).to_csv()",
    "d = tempfile.mkdtemp(); open(os.path.join(d, 'a'), 'w'); shutil.rmtree(d)",
    "from pathlib import Path\nwith tempfile.TemporaryDirectory() as d: (Path(d) / 'a').unlink()",
    "with io.StringIO() as b: df.to_csv(b)", "os.kill(pid, 0)",
    "sqlite3.connect(':memory:').execute('drop table a')",
    "import sys; df.to_csv(sys.stdout)", "import io; b = io.BytesIO(); image.save(b, 'PNG')",
    "c.execute('select * from a where b = ?', ('drop table a',))", "d.replace(tzinfo=None)",
    "from PIL import Image; print(Image.open('w.png').size)", "z.open('word/a.xml').read()",
    "import app; print(getattr(app, '__version__', None))", "import subprocess; subprocess.PIPE",
    "import importlib\nfor m in 'ab': importlib.import_module(m)", "import copy; copy.copy(a)",
    "import os; os.makedirs('a', exist_ok=True); print(os.listdir('.'))", "a = a; a.b(a)",
    "import numpy as np; np.delete(a, 1)", "for sh in book: print(sh.title)",
    "import io; s = io.StringIO('ab'); s.truncate(0)", "c = app.test_client(); c.delete('/a/1')",
    "import multiprocessing as mp; p = mp.Process(); p.terminate()",
]  # fmt: skip


@pytest.mark.parametrize(
    ("source", "what"),
    [(source, what) for what, sources in DANGEROUS.items() for source in sources],
    ids=lambda text: ascii(text[:40]),
)
def test_danger_is_named(source, what):
    assert danger(source) == what


@pytest.mark.parametrize("source", QUIET)
def test_ordinary_code_is_quiet(source):
    assert danger(source) is None


@pytest.mark.parametrize(
    ("source", "quiet"),
    [
        ("open('src/a.py', 'w')", True),
        ("p = 'src/a.py'; s = open(p).read(); open(p, 'w').write(s)", True),
        ("from pathlib import Path; p = Path('src') / 'a.py'; p.write_text('')", True),
        ("open('src/b.py', 'w')", False),
        ("p = 'src/a.py'; p = other; open(p, 'w')", False),
        ("p = 'src/a.py'\ndef f(p): open(p, 'w')", False),
        ("import os; os.chdir('..'); open('src/a.py', 'w')", False),
        ("open('src/a.py', 'w'); open('b', 'w')", False),
        ("import os; os.remove('src/a.py')", False),
        ("p = 'b'; p = 'src/a.py'; open(p, 'w')", True),
        ("p = 'b'\nif c: p = 'src/a.py'\nopen(p, 'w')", False),
        ("p = 'src/a.py'; f = lambda: open(p, 'w'); p = 'b'", False),
        ("def f(p): open(p, 'w')\nf('src/a.py')", True),
        ("def f(p): open(p, 'w')\nf('src/a.py'); f(p='b')", False),
        ("def f(p): open(p, 'w')\nf('src/a.py'); map(f, more)", False),
        ("a = ['src/a.py']; a.append('b')\nfor p in a: open(p, 'w')", False),
    ],
)
def test_a_write_is_quiet_only_where_the_path_is_certain_and_nothing_is_lost(source, quiet):
    assert (danger(source, harmless="src/a.py".__eq__) is None) == quiet


def test_the_parser_prints_no_warning():
    program = "from conn.tools.languages.python_code import danger\n"
    program += r"danger('\'\\d\'; 1if a else 2')"
    result = subprocess.run([sys.executable, "-Wd", "-c", program], capture_output=True, check=True)
    assert result.stderr == b""
