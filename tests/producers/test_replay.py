import pytest

from producers.archives.options import Options
from producers.archives.reading import open_archives
from producers.filter import Filter
from producers.replay import Pace, replay
from stream.builtin import BUILT_IN
from stream.events import Post


class Recorder:
    """A sink and a clock: notes when each post was confirmed."""

    def __init__(self):
        self.now, self.waiting, self.confirmed = 0.0, [], []

    def send(self, events):
        self.waiting += events

    def flush(self):
        self.confirmed += [(e.text, self.now) for e in self.waiting if isinstance(e, Post)]
        self.waiting = []

    def sleep(self, seconds):
        self.now += seconds


def run(tmp_path, content, sink, **options):
    (tmp_path / "a.csv").write_text(content)
    with open_archives([tmp_path / "a.csv"], BUILT_IN["railway"], Options()) as archives:
        return replay(archives, sink, **options)


def test_every_record_is_counted_once(tmp_path):
    sink = Recorder()
    content = "date,text\n2 h,#a one\n2024-04-25,#a two\n,#b\nx,y,z\n"
    counts = run(tmp_path, content, sink, only=Filter(["a"]))
    assert (counts.read, counts.filtered_out, counts.rejected, counts.without_time) == (4, 1, 1, 1)
    assert [text for text, _ in sink.confirmed] == ["#a one", "#a two"]


@pytest.mark.parametrize("minutes", [(0, 1, 10), (10, 9, 0)])
def test_speed_keeps_the_archives_own_pace_in_either_direction(tmp_path, minutes):
    sink = Recorder()
    rows = "2024-04-25 10:{:02},a\n2024-04-25 10:{:02},b\n,c\n2024-04-25 10:{:02},d\n"
    pace = Pace(60, lambda: sink.now, sink.sleep)
    run(tmp_path, "date,text\n" + rows.format(*minutes), sink, pace=pace)
    assert sink.confirmed == [("a", 0), ("b", 1), ("c", 1), ("d", 10)]
