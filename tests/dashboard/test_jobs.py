from threading import Event

from gravida.errors import InputError
from gravida_dashboard.state.jobs import Job


def finished(work):
    job = Job("Counting", work)
    job.wait(10)
    return job


def test_a_job_gives_its_result():
    job = finished(lambda progress: 6 * 7)
    assert (job.result, job.problem, job.running) == (42, None, False)


def test_a_cancelled_job_stops_at_its_next_report():
    cancelled, steps = Event(), []

    def work(progress):
        cancelled.wait(10)
        progress(0.5)
        steps.append("went on")

    job = Job("Counting", work)
    job.cancel()
    assert not job.running
    cancelled.set()
    job.wait(10)
    assert (steps, job.result, job.problem) == ([], None, None)


def test_bad_input_is_passed_on():
    def work(progress):
        raise InputError("Too few events.")

    assert str(finished(work).problem) == "Too few events."


def test_a_faults_text_reaches_neither_page_nor_log(caplog):
    value = "Jane Doe"

    def work(progress):
        raise ValueError(value)

    assert "Jane" not in str(finished(work).problem)
    assert "ValueError" in caplog.text
    assert "Jane" not in caplog.text
