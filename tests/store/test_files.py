"""`save` replaces a file only with a whole one, and only where the user could write to it."""

import os
import subprocess
import sys

import pytest

from pynb import TextNB, load, save
from tests import samples
from tests.support import ROOT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def old_file(tmp_path):
    path = tmp_path / "m.json"
    path.write_text("old")
    return path


@pytest.mark.parametrize("ending", ["os._exit(9)", "1 / 0"], ids=["killed", "failed"])
def test_an_interrupted_save_leaves_the_old_file(old_file, ending):
    code = f"import os, pynb; os.fsync = lambda _: {ending}\n"
    code += f"pynb.save(pynb.TextNB().fit(['a'], [1]), {str(old_file)!r})"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True).returncode
    assert old_file.read_text() == "old"
    assert ending != "1 / 0" or os.listdir(old_file.parent) == ["m.json"]


def test_a_read_only_file_is_refused_and_kept(old_file):
    old_file.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only") as refusal:
        save(samples.fitted("TextNB"), old_file)
    assert refusal.value.filename == str(old_file)
    assert (old_file.read_text(), os.listdir(old_file.parent)) == ("old", ["m.json"])


@posix_only
def test_a_link_does_not_get_round_a_read_only_file(old_file):
    old_file.chmod(0o444)
    link = old_file.with_name("link.json")
    link.symlink_to(old_file)
    with pytest.raises(PermissionError):
        save(samples.fitted("TextNB"), link)
    assert old_file.read_text() == "old"


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_saving_keeps_a_files_permissions_and_links(old_file, mode):
    old_file.chmod(mode)
    link = old_file.with_name("link.json")
    link.symlink_to(old_file)
    save(samples.fitted("TextNB"), link)
    assert link.is_symlink()
    assert old_file.stat().st_mode & 0o777 == mode
    assert type(load(old_file)) is TextNB


@posix_only
def test_saving_keeps_a_files_owner_and_group(old_file):
    try:
        os.chown(old_file, 4321, 8765)
    except OSError:
        pytest.skip("only an administrator can give a file away")
    save(samples.fitted("TextNB"), old_file)
    assert (old_file.stat().st_uid, old_file.stat().st_gid) == (4321, 8765)


def test_an_error_names_the_users_file_and_not_the_draft(tmp_path):
    path = tmp_path / "no folder" / "m.json"
    with pytest.raises(FileNotFoundError) as refusal:
        save(samples.fitted("TextNB"), path)
    assert refusal.value.filename == str(path)
