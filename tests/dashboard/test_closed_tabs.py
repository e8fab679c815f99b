import asyncio
from types import SimpleNamespace

from gravida_dashboard.serving import closed_tabs


def test_a_tab_that_reconnects_in_time_is_not_ended(monkeypatch):
    ended = []
    monkeypatch.setattr(closed_tabs, "end_tabs", ended.extend)

    async def lose_two_and_regain_one():
        tabs = closed_tabs.ClosedTabs(ttl_seconds=0.01)
        back, gone = (SimpleNamespace(session=SimpleNamespace(id=name)) for name in ("back", "gone"))
        for tab in (back, gone, gone):
            tabs.save(tab)
        assert tabs.get("back") is back
        tabs.delete("back")
        assert (tabs.get("back"), tabs.list()) == (None, [gone])
        await asyncio.sleep(0.05)

    asyncio.run(lose_two_and_regain_one())
    assert ended == ["gone"]
