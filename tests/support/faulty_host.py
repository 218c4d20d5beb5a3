"""A host in which judging, drawing or a look-up fails for lines that ask for it."""

import threading

from conn.host import interface, judging
from conn.host.main import main

real_judge, real_card = judging.judge, interface.Card


def judge(line, policy, context):
    if "break-judge" in line:
        raise RuntimeError("the judge broke")
    if "dead-mount" in line and context.verified:
        threading.Event().wait()
    return real_judge(line, policy, context)


def card(view, width):
    if "break-card" in view["intent"]:
        raise RuntimeError("the card broke")
    return real_card(view, width)


if __name__ == "__main__":
    judging.judge, interface.Card = judge, card
    main()
