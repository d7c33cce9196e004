import gc
import sys
import weakref

from bridge.service.daemon.collector import Collector


class Cycle:
    def __init__(self, blocks):
        self.itself, self.untracked = self, [str(number) for number in range(blocks)]


def test_a_dead_cycle_is_collected_once_it_holds_much():
    gc.disable()
    try:
        collector = Collector()
        small = weakref.ref(Cycle(10))
        collector.collect_if_grown()
        assert small() is not None
        large = weakref.ref(Cycle(sys.getallocatedblocks() // 2))
        collector.collect_if_grown()
        assert large() is None
    finally:
        gc.enable()
