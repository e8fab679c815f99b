from weakref import ref

from gravida.assessment.per_model import once_per_model


class Thing:
    pass


def test_each_model_has_its_own_result_which_goes_with_it():
    result_of, first, second = once_per_model(lambda _: Thing()), Thing(), Thing()
    assert result_of(first) is result_of(first) is not result_of(second)
    result = ref(result_of(first))
    del first
    assert result() is None
