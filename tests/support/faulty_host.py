"""A host in which judging, drawing or a look-up fails, or which stops, as a line asks."""

import signal
import threading

from conn.host.agent import judging
from conn.host.main import main
from conn.host.pane.asker import Asker
from conn.host.ui import interface

real_judge, real_card = judging.judge, interface.Card
real_ask = Asker.ask
first_stop = threading.Lock()


def stop_once():
    if first_stop.acquire(blocking=False):
        signal.raise_signal(signal.SIGSTOP)


def judge(line, policy, context):
    if "stop-judging" in line:
        stop_once()
    if "break-judge" in line:
        raise RuntimeError("the judge broke")
    if "dead-mount" in line and context.verified:
        threading.Event().wait()
    return real_judge(line, policy, context)


def card(view, width):
    if "break-card" in view.intent:
        raise RuntimeError("the card broke")
    return real_card(view, width)


async def ask(asker, names=(), insert="", **options):
    answer = await real_ask(asker, names, insert, **options)
    if "stop-before-enter" in insert:
        stop_once()
    return answer


if __name__ == "__main__":
    judging.judge, interface.Card, Asker.ask = judge, card, ask
    main()
