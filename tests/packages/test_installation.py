import re
import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from conftest import ENVIRONMENT, EXAMPLES, ROOT


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moved")
    subprocess.run(
        ["tar", "xf", *(ROOT / "build/packages").glob("*.tar.gz")], cwd=folder, check=True
    )
    return folder / "webkind"


@pytest.fixture(params=["cp310-cp310", "cp312-abi3"])
def wheel(request):
    (path,) = (ROOT / "build/packages").glob(f"*-{request.param}-manylinux_2_28_*.whl")
    return path


def test_the_archive_needs_only_the_c_library(unpacked):
    assert b'"Sports"' in subprocess.check_output(
        [unpacked / "bin/webkind", "url", "espn.com"], env={}
    )
    needs = subprocess.check_output(
        ["ldd", unpacked / "bin/webkind", unpacked / "lib/libwebkind_curl.so"], env={}, text=True
    )
    outside = {
        Path(path).name
        for path in re.findall(r"=> (\S+)", needs)
        if not path.startswith(str(unpacked))
    }
    assert all(re.match(r"lib(c|m|dl|rt|pthread|resolv|gcc_s)\.so", name) for name in outside), (
        outside
    )


def test_without_the_extras_only_the_papers_networks_need_them(unpacked, tmp_path):
    command = [
        unpacked / "bin/webkind",
        "train",
        EXAMPLES / "labelled-hosts.csv",
        "--output",
        tmp_path / "m",
    ]
    subprocess.run(command, env={}, check=True)
    run = subprocess.run(
        [*command, "--arch", "cnn"], env={}, capture_output=True, text=True, check=False
    )
    assert run.returncode == 1
    assert "torch==2.8.0" in run.stderr


def test_the_archive_has_the_licences_of_what_it_bundles(unpacked):
    licences = unpacked / "share/webkind/licences"
    assert "icu " in (licences / "README").read_text()
    assert any((licences / "icu").iterdir())
    assert not list(unpacked.glob("lib/libvips*"))


def output_with_trimmed_and_whole_icu(unpacked, *words):
    trimmed, whole = (
        subprocess.check_output([prefix / "bin/webkind", *words], env={})
        for prefix in (unpacked, ROOT / "build")
    )
    assert trimmed == whole
    return trimmed.decode()


def test_the_archive_reads_legacy_charsets(unpacked, tmp_path):
    titles = {
        "shift_jis": "今日の野球の試合",
        "euc-jp": "明日の天気予報",
        "iso-2022-jp": "東京の経済ニュース",
        "gbk": "北京足球比赛",
        "gb18030": "上海股票市场",
        "big5": "臺灣旅遊資訊",
        "euc-kr": "오늘의 축구 경기",
        "windows-1251": "Новости футбола",
        "koi8-r": "Прогноз погоды",
        "iso-8859-2": "Wiadomości ze świata",
        "iso-8859-7": "Ειδήσεις και καιρός",
        "windows-1256": "أخبار الرياضة",
        "tis-620": "ข่าวฟุตบอลวันนี้",
        "macintosh": "Actualités économiques",
    }
    for charset, title in titles.items():
        page = f"<meta charset={charset}><title>{title}</title><p>{title}</p>"
        (tmp_path / f"{charset}.html").write_bytes(page.encode(charset))
    output = output_with_trimmed_and_whole_icu(unpacked, "page", "--text", tmp_path)
    assert [title for title in titles.values() if title not in output] == []


def test_the_archive_maps_international_hosts(unpacked):
    hosts = ["ＥＳＰＮ。com", "Bücher.example", "straße.de", "пример.рф", "xn--fsqu00a.xn--fiqs8s"]  # noqa: RUF001
    output = output_with_trimmed_and_whole_icu(unpacked, "url", *hosts)
    assert '"error"' not in output
    assert '"Sports"' in output.splitlines()[0]


def test_the_archive_finds_the_words_of_scripts_without_spaces(unpacked):
    texts = [
        "北京队在昨晚的足球比赛中赢得了冠军",
        "昨日のサッカーの試合で日本代表が優勝しました",
        "ทีมชาติไทยชนะการแข่งขันฟุตบอลเมื่อคืนนี้",
        "ການແຂ່ງຂັນບານເຕະແຫ່ງຊາດ",
        "ការប្រកួតបាល់ទាត់ជាតិ",
        "ဘောလုံးပြိုင်ပွဲသတင်း",
    ]
    output = output_with_trimmed_and_whole_icu(unpacked, "text", *texts)
    assert len(output.splitlines()) == len(texts)


def test_an_outside_project_finds_the_installed_library(tmp_path):
    cmake = ENVIRONMENT / "bin/cmake"
    subprocess.run(
        [cmake, "--install", ROOT / "build", "--prefix", tmp_path / "prefix"], check=True
    )
    flags = [
        f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix",
        f"-DCMAKE_CXX_COMPILER={ENVIRONMENT}/bin/c++",
        f"-DCMAKE_MAKE_PROGRAM={ENVIRONMENT}/bin/ninja",
    ]
    subprocess.run(
        [cmake, "-GNinja", "-S", EXAMPLES / "cmake", "-B", tmp_path / "build", *flags], check=True
    )
    subprocess.run([cmake, "--build", tmp_path / "build"], check=True)
    assert (
        subprocess.check_output([tmp_path / "build/topic", "espn.com/nba"], env={}) == b"Sports\n"
    )


def test_a_wheel_is_under_100_mb(wheel):
    assert wheel.stat().st_size < 100e6


def test_a_wheel_describes_itself_and_names_its_licences(wheel):
    subprocess.run([sys.executable, "-m", "twine", "check", "--strict", wheel], check=True)
    information = zipfile.Path(wheel, "-".join(wheel.name.split("-")[:2]) + ".dist-info/")
    metadata = message_from_bytes((information / "METADATA").read_bytes())
    assert metadata.get_payload(decode=True) == (ROOT / "README.md").read_bytes()
    licences = metadata.get_all("License-File")
    assert {"LICENSE", "bundled/icu/LICENSE", "bundled/tomlplusplus/LICENSE"} <= set(licences)
    assert all((information / "licenses" / name).exists() for name in licences)


def test_a_wheel_is_what_its_name_says(wheel):
    verdict = subprocess.check_output(
        [sys.executable, "-m", "auditwheel", "show", wheel], text=True
    )
    glibc = re.search(
        r'consistent with the following platform tag: "manylinux_2_(\d+)', " ".join(verdict.split())
    )
    assert glibc and int(glibc[1]) <= 28, verdict


def test_the_archive_has_its_manual_page_completions_and_service(unpacked):
    for name in [
        "man/man1/webkind.1",
        "zsh/site-functions/_webkind",
        "fish/vendor_completions.d/webkind.fish",
    ]:
        assert "annotate" in (unpacked / "share" / name).read_text()
    assert "webkind serve" in (unpacked / "share/webkind/webkind.service").read_text()
    for name in ["school.toml", "ERR_WEBKIND", "webkind-site.timer", "webkind-report.service"]:
        assert (unpacked / "share/webkind/school" / name).is_file()


def test_the_conda_recipe_has_the_version_of_the_command(unpacked):
    version = subprocess.check_output([unpacked / "bin/webkind", "--version"], text=True).split()[1]
    assert f"version: {version}\n" in (ROOT / "packaging/conda/recipe.yaml").read_text()
