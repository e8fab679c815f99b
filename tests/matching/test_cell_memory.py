from gravida.assessment.visit import assess_visit
from gravida.clinical.form import read_visit
from gravida.clinical.invented import INVENTED_WOMEN
from gravida.clinical.policy import Policy
from gravida.matching.cell_memory import CellMemory
from gravida.reporting.clinic.visit_pages import visit_pages
from gravida.reporting.clinic.visit_wording import visit_words


def test_a_form_reads_as_it_would_afresh_and_the_last_woman_is_forgotten():
    def result(answers, policy):
        return visit_pages(visit_words(assess_visit(read_visit(answers, policy), policy)))

    memory = CellMemory()
    for woman in INVENTED_WOMEN.values():
        for change in ({}, {"weight": "137"}, {"systolic": "170/112"}, {"weight": "137", "height": "tall"}):
            for policy in (Policy(), Policy(other_units=("weight",))):
                with memory.in_use():
                    remembered = result({**woman, **change}, policy)
                assert remembered == result({**woman, **change}, policy)
    assert "137" in repr(memory)
    with memory.in_use():
        result({"age": "30"}, Policy())
    assert "137" not in repr([*memory._last])
