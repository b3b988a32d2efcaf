import json
import stat
import zipfile
from datetime import UTC, datetime

import pytest

from quizzer.authoring.packs import add_pack, make_pack, write_pack
from quizzer.bank import open_bank
from quizzer.common.errors import UserError
from tests.questions import FRUIT, TWO_STEPS

SECRET = "---\ntags: exam-only\n---\n# Hush\n## x: Hush?\n- answer: `2`\n"
MANIFEST = json.dumps({"format": 1, "name": "odd", "packed": "2030-01-01T00:00:00Z"})


@pytest.fixture
def pack(write_bank, tmp_path):
    def run(files, name="course", day=1):
        path = tmp_path / f"{name}-{day}.quizzer"
        folder = write_bank(files, f"{name}-{day}")
        write_pack(path, make_pack(folder, name, datetime(2030, 1, day, tzinfo=UTC)))
        return path

    return run


def test_from_author_to_student(cli, write_bank):
    folder = write_bank({"t/q.md": TWO_STEPS, "t/hush.md": SECRET})
    assert cli.json("bank", "pack", folder) == {
        "file": "bank.quizzer",
        "name": "bank",
        "questions": 1,
        "exam_only": 1,
    }
    cli("bank", "add", "bank.quizzer")
    assert [one["id"] for one in cli.json("list", "t")] == ["t/q"]
    assert [(one["name"], one["questions"]) for one in cli.json("bank", "list")] == [("bank", 1)]
    assert "Did you mean bank?" in cli("bank", "remove", "bnak", code=2).stderr
    cli("bank", "remove", "bank")
    assert "t/q" not in open_bank().ids


def test_a_pack_holds_nothing_of_exam_only_questions(pack):
    files = {"t/q.md": FRUIT, "t/_learn.md": "# T", "t/hush.md": SECRET, "t/hush.zh.md": "# Hush\n## x: Hush"}
    files |= {"t/hush.md~": SECRET, "final/hush.md": SECRET, "final/_learn.md": "# Hush", "README.md": "Hush"}
    assert zipfile.ZipFile(pack(files)).namelist() == ["_pack.json", "t/_learn.md", "t/q.md"]


BROKEN_SECRETS = [
    SECRET.replace("exam-only", "exam_only"),
    SECRET.replace("exam-only", "exma-only"),
    SECRET.replace("exam-only", "仅考试"),
    SECRET.replace("tags", "tag"),
    SECRET.replace("tags: exam-only", "exam-only: true"),
    SECRET.replace("only\n---", "only"),
    SECRET.replace("---\n", ""),
    SECRET.replace("`2`", "`2 +`"),
    "# Hush\n" + SECRET,
]


@pytest.mark.parametrize("source", BROKEN_SECRETS)
def test_a_doubtful_exam_only_question_stops_the_pack(pack, source):
    with pytest.raises(UserError, match=r"hush\.md"):
        pack({"t/q.md": FRUIT, "t/hush.md": source})


def test_students_never_meet_an_exam_only_question(cli, write_bank):
    secrets = {f"hush/hush{number}.md": source for number, source in enumerate([SECRET, *BROKEN_SECRETS])}
    folder = write_bank({"t/q.md": FRUIT, "t/hush.md": SECRET, "hush/_learn.md": "# Hush", **secrets})
    for command, code in [
        ("list t", 0),
        ("learn", 0),
        ("list hus", 2),
        ("practice t/hus", 2),
        ("learn hsh", 2),
    ]:
        assert "hush" not in cli("--bank", folder, *command.split(), code=code).output.lower()
    bank = open_bank([folder])
    assert bank.offered(bank.select(["t", "hush"], exam_only=True)) == ["t/q"]


def test_a_newer_pack_replaces_and_an_older_one_is_refused(pack):
    first = pack({"t/q.md": FRUIT, "t/old.md": FRUIT})
    add_pack(first)
    assert add_pack(pack({"t/q.md": TWO_STEPS}, day=2)).replaced
    with pytest.raises(UserError, match="older"):
        add_pack(first)
    assert open_bank().select(["t"]) == ["t/q"]
    assert open_bank().question("t/q").title("en") == "Two steps"


def test_two_banks_are_never_mixed(pack):
    add_pack(pack({"t/q.md": FRUIT}))
    with pytest.raises(UserError, match=r"t/q is in both .*other-1\.quizzer and .*course"):
        add_pack(pack({"t/q.md": TWO_STEPS, "t/r.md": FRUIT}, "other"))
    with pytest.raises(UserError, match="different bank"):
        add_pack(pack({"u/q.md": FRUIT}, day=2))
    assert [path.name for path in open_bank().folders[1:]] == ["course"]


def link():
    member = zipfile.ZipInfo("t/link.md")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def bzipped():
    member = zipfile.ZipInfo("t/b.md")
    member.compress_type = zipfile.ZIP_BZIP2
    return member


@pytest.mark.parametrize(
    "members",
    [
        *(
            [(name, "x")]
            for name in ["../q.md", "/q.md", "t\\..\\q.md", "C:q.md", "t/nul.md", "t/\x1b.md", "t/a.py"]
        ),
        [("t/q.md", "x"), ("T/Q.md", "y")],
        [("t.md", "x"), ("t.md/q.md", "y")],
        [(link(), "elsewhere")],
        [(bzipped(), "x")],
        [("t/q.md", " " * 200_000)],
        [(f"t/{number}.md", " " * 99_000) for number in range(520)],
    ],
    ids=lambda members: repr(members[0][0])[:20],
)
def test_a_hostile_pack_is_refused_whole(tmp_path, home, members):
    with zipfile.ZipFile(tmp_path / "odd.quizzer", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in [("_pack.json", MANIFEST), *members]:
            archive.writestr(name, content)
    with pytest.raises(UserError, match="not a usable pack"):
        add_pack(tmp_path / "odd.quizzer")
    assert not list(home.rglob("*.md"))


def test_a_pack_cannot_choose_where_it_goes(tmp_path):
    with zipfile.ZipFile(tmp_path / "odd.quizzer", "w") as archive:
        archive.writestr("_pack.json", MANIFEST.replace("odd", "../odd"))
    with pytest.raises(UserError, match="cannot be named"):
        add_pack(tmp_path / "odd.quizzer")


def test_a_damaged_pack_is_refused_or_unharmed(pack):
    path = pack({"t/q.md": FRUIT})
    data = path.read_bytes()
    for place in range(0, len(data), 3):
        path.write_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        try:
            folder = add_pack(path).folder
        except UserError:
            continue
        assert (folder / "t" / "q.md").read_text(encoding="utf-8") == FRUIT


def test_a_pack_replaces_an_earlier_pack_but_no_other_zip(write_bank, tmp_path):
    folder = write_bank({"t/q.md": FRUIT})
    packed = make_pack(folder, "bank", datetime(2030, 1, 1, tzinfo=UTC))
    for _ in range(2):
        write_pack(tmp_path / "bank.quizzer", packed)
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("quizzer.db", "marks")
    with pytest.raises(UserError, match="not a pack"):
        write_pack(tmp_path / "backup.zip", packed)
