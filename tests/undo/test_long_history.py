"""A file that agents change all day costs no more to save than it did in the morning."""

from contextlib import closing

from conn.undo.answers import Limits, Record
from conn.undo.project import Project


def test_the_stores_work_for_a_command_does_not_grow_with_history(project):
    project.store.mkdir(parents=True)
    places = map(str, (project.store, project.root, project.config))
    names = [f"src/{number}.py" for number in range(10)]
    with closing(Project(*places, Limits(min_free_space=0))) as kept:
        # Counted in SQLite's own steps, which no busy machine changes.
        steps, costs = [], []
        kept.store.connection.set_progress_handler(lambda: steps.append(1), 10)
        for turn in range(150):
            steps.clear()
            record = Record(str(turn), "command", None, "agent:tester", "edit", kept.store.root, 0)
            kept.before(list(record), [], None)
            for name in names:
                project.write(name, "x" * (turn + 1))
            assert kept.after(str(turn)).total == len(names)
            costs.append(len(steps))
    assert min(costs[-10:]) < 1.5 * max(costs[5:15])
