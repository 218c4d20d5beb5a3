from conn.control.arming import Arming


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def test_a_card_arms_after_half_a_second_up_and_a_second_of_quiet():
    clock = Clock()
    arming = Arming(clock)
    assert arming.armed_in > 1000
    arming.card_shown()
    assert arming.armed_in == 0.5
    clock.now += 0.25
    arming.typed()
    assert arming.armed_in == 1
    clock.now += 1
    assert arming.armed_in <= 0
    arming.pressed()
    assert arming.decides_in == 0.25


def test_a_held_key_is_swallowed_for_as_long_as_it_repeats():
    clock = Clock()
    arming = Arming(clock)
    arming.used("y")
    assert not arming.repeats("n")
    for _ in range(10):
        clock.now += 0.4
        assert arming.repeats("y")
    clock.now += 0.6
    assert not arming.repeats("y")
