from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from threadpoolctl import threadpool_info

from blr_gui.core.lazy import cached_property
from blr_gui.core.threads import one_blas_thread


def blas_threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_concurrent_work_leaves_the_hosts_threads_as_they_were():
    before = blas_threads()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(one_blas_thread(abs), range(5000)))
    assert blas_threads() == before
    assert set(one_blas_thread(blas_threads)()) == {1}


def test_a_slow_cached_property_does_not_hold_up_that_of_another_instance():
    class Waiting:
        def __init__(self, barrier):
            self.barrier = barrier

        @cached_property
        def place(self):
            return self.barrier.wait(timeout=10)

    both = Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda each: each.place, [Waiting(both), Waiting(both)])) == {0, 1}
