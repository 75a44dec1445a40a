from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from blr_gui.core.threads import one_blas_thread


def blas_threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_concurrent_work_leaves_the_hosts_threads_as_they_were():
    before = blas_threads()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(one_blas_thread(abs), range(5000)))
    assert blas_threads() == before
    assert set(one_blas_thread(blas_threads)()) == {1}
