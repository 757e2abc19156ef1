"""The page of `--html`, in headless Chromium. One test does it all, as the browser takes seconds to start."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

import gridproof
from tests import oracle
from tests.support import EXAMPLES, HARDEST_SANSU, eventually

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
)


class Page:
    def __init__(self, browser, folder):
        self.browser, self._path = browser, folder / "page.html"

    def show(self, verb, *arguments, **options):
        result = verb(*arguments, html=self._path, **options)
        self.browser.get(self._path.as_uri())
        return result

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return self.browser.execute_script(script, selector)

    def click(self, selector):
        self.browser.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    @property
    def tiles(self):
        return self.texts(".tile")


@pytest.fixture
def page(tmp_path):
    if not (CHROMIUM and DRIVER):
        assert not os.environ.get("GRIDPROOF_NEEDS_BROWSER"), "chromium and chromedriver must be on the path"
        pytest.skip("the page of --html is not tested, as chromium and chromedriver are not on the path")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = ["no-sandbox"] * (os.geteuid() == 0)  # without which it will not start
    for flag in [*FLAGS.split(), *as_root, "disable-sync", "disable-dev-shm-usage", "window-size=1100,900"]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield Page(browser, tmp_path)


def plays_the_deductions_of_fractions(page):
    result = page.show(gridproof.solve, "anymagic", "4/11 . 2/11\n. 5/11 .\n. . .", explain=True)
    assert page.tiles.count("") == 6
    for step in result.deductions:
        page.press(Keys.ARROW_RIGHT)
        assert step["text"] in page.texts("#caption")[0]
        assert len(page.texts(".tile.pointed")) == len(step["cells"])
    assert page.texts(".total") == ["15/11"] * 8


def steps_through_a_plan(page, folder):
    result = page.show(gridproof.prove, "sansu", HARDEST_SANSU, output=folder / "c.zip")
    assert page.texts("#claim") == ["optimal, 5 moves, by exhaustion"]
    assert "A second search" in page.texts("#evidence")[0]
    for step in range(6):
        cells = oracle.replay({"moves": "swap"}, HARDEST_SANSU, result.moves[:step])
        sums = oracle.value_of("[sum(line) for line in lines]", cells, 3)
        assert page.tiles == list(map(str, cells)) and page.texts(".total") == list(map(str, sums))
        assert len(page.texts("#rules ul .broken")) == sum(total % 3 != 0 for total in sums)
        assert len(page.texts("#rules > .holds")) == (step == 5)
        page.press(Keys.RIGHT) if step % 2 else page.click("#next")
    page.press(Keys.LEFT, Keys.LEFT)
    assert page.texts("#caption") == [f"Step 3 of 5: {result.moves[2]}"]
    assert page.texts("#argument p") == gridproof.verify(folder / "c.zip", explain=True).explanation
    assert result.explanation is None
    page.click("#plan button")
    assert page.texts(".moved") == ["2", "1"]
    page.click("#slider")
    middle = page.texts("#caption")[0]
    page.press(Keys.RIGHT)  # one step, though the slider has the focus
    assert middle[5] in "23" and page.texts("#caption")[0][5] == str(int(middle[5]) + 1)


def plays_shifts(page):
    page.show(gridproof.solve, "shiftit", EXAMPLES / "shiftit.txt", notation="codewars")
    start = page.tiles
    assert page.texts("#plan button") == ["R1", "U2"] and page.texts("#rules > .broken")
    page.press(Keys.SPACE)
    assert eventually(lambda: page.texts("#rules > .holds"))
    assert page.tiles == sorted(start) and page.texts("#play") == ["Play"]
    page.press(Keys.HOME)
    assert page.tiles == start
    board = gridproof.generate("shiftit", size=12).board
    assert page.show(gridproof.solve, "shiftit", board, moves="shift-any", backend="constructive").cost > 200
    page.click("#last")
    assert (
        page.tiles == list(map(str, range(1, 145)))
        and "not known to be optimal" in page.texts("#evidence")[0]
    )


def plays_cycles_with_costs(page):
    keys = {"moves": "flip", "target": "sorted", "move_cost": "moved[0]", "always": ["cells[0] != 8"]}
    board = [[4, 3, 2, 5], [1, 6, 7, 8]]
    result = page.show(gridproof.solve, gridproof.Puzzle(**keys), board)
    assert len(result.moves) > 1 and page.texts("code") == keys["always"]
    cells, total = oracle.flat(board), 0
    for name in result.moves:
        trips = oracle.moves(keys, 2, 4)[name]
        [(_, cost, cells)] = oracle.steps(keys, cells, {name: trips}, board)
        total += cost
        page.press(Keys.RIGHT)
        assert page.tiles == list(map(str, cells)) and len(page.texts(".moved")) == len(trips)
        assert page.texts("#caption")[0].endswith(f"{name} (cost {cost}, total {total})")
    page.press(Keys.HOME)
    assert page.tiles == list(map(str, oracle.flat(board)))


def fills_a_board(page):
    page.show(gridproof.solve, "magic", EXAMPLES / "magic.txt")
    assert (page.tiles, page.texts(".given")) == (list("816357492"), list("13749"))
    assert len(page.texts("#rules > .holds")) == 2
    page.click("#back")
    assert page.tiles[-1] == "" and len(page.texts("#rules > .open")) == 2
    page.show(gridproof.solve, gridproof.Puzzle(values=[2**60 + 1], size="1x2", rules=["sum(cells) > 0"]))
    assert page.tiles == [str(2**60 + 1)] * 2
    page.show(gridproof.solve, "magic", "1 1 . . . . . . .")
    assert "1 is given twice" in page.texts("#evidence")[0]


def shows_holes_regions_and_clues(page):
    page.show(gridproof.solve, gridproof.Puzzle(moves="shift", holes="#", target="sorted"), [[2, "#", 1]])
    page.press(Keys.RIGHT)
    left, right = (tile.rect for tile in page.browser.find_elements(By.CSS_SELECTOR, ".tile"))
    assert page.tiles == ["1", "2"] and left["y"] == right["y"]
    rules = ["all(sum(part) == count for count, part in regions(areas))", "runs(cells) == [3]"]
    shaded = gridproof.Puzzle(values="[0, 1]", size="1x4", rules=rules, params={"areas": [[1, 1, 2, 2]]})
    page.show(gridproof.solve, shaded)
    assert (page.tiles, len(page.texts(".dark"))) == (["·", "", "", ""], 3)
    assert (page.texts(".corner"), page.texts(".clue")) == (["1", "2"], ["3"])
    assert "M2 0L2 1" in page.browser.find_element(By.ID, "walls").get_attribute("d")
    page.show(gridproof.solve, gridproof.Puzzle(values="'AB'", rules=["r1c1 > r1c2"]), [["B", None]])
    assert (page.tiles, page.texts(".given")) == (["B", "A"], ["B"]) and page.texts("#rules > .holds")


def shows_where_an_answer_fails(page):
    board = "1 2 3\n6 4 5\n7 8 9"
    page.show(gridproof.check, "shiftit", board, "3\nR1\nL1\nL2", always="r1c1 == 1")
    assert page.texts("#caption") == ["Step 1 of 1: R1, row 1 right"] and page.texts(".wrong") == ["3"]
    assert page.texts("#rules > .broken code") == ["r1c1 == 1"] and page.texts("#plan .bad") == ["R1"]
    assert page.texts("#target div") == list("123456789")

    page.show(gridproof.check, "shiftit", board, "R0 U7 L0", notation="codewars")
    assert page.texts("#plan button") == ["R0", "U7"] and page.texts("#plan .bad") == ["U7"]
    assert page.tiles[:3] == list("312") and page.texts(".number") == list("→12012")

    page.show(gridproof.check, "magic", "8 . 6\n. . .\n. . .", "4 9 2\n3 5 7\n8 1 6")
    assert page.texts(".wrong") == ["4", "2"] and "8 is given there" in page.texts("#rules > .broken")[0]

    page.show(gridproof.check, "swapgame", "2 1\n4 3", "2\n1 2\n3 4")
    assert page.texts("#plan button") == [] and "names no moves" in page.texts("#caption")[0]
    assert page.tiles == list("1234") and not page.texts("#rules > .broken")


def says_nothing_untrue(page, folder):
    page.show(gridproof.prove, "sansu", HARDEST_SANSU, output=folder / "c.zip", at_least=2)
    assert "None" not in page.texts("#evidence")[0]
    page.click("#last")
    page.browser.get("about:blank")
    page.browser.back()
    step = page.browser.find_element(By.ID, "slider").get_attribute("value")
    assert page.texts("#caption")[0].startswith(f"Step {step} ")


def marks_the_cells_of_any_rule(page):
    page.show(gridproof.solve, "swapgame", "2 1\n3 4", rule="r2c1 + r2c2 == 7")
    for rule, marked in (1, ["2", "1"]), (2, ["3", "4"]):
        item = page.browser.find_element(By.CSS_SELECTOR, f"#rules > li:nth-child({rule})")
        webdriver.ActionChains(page.browser).move_to_element(item).perform()
        assert page.texts(".pointed") == marked


def can_be_followed_on_a_phone(page):
    run, send = page.browser.execute_script, page.browser.execute_cdp_cmd
    send(
        "Emulation.setDeviceMetricsOverride",
        {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": True},
    )
    send("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    board = gridproof.generate("shiftit", size=8).board
    result = page.show(gridproof.solve, "shiftit", board, backend="constructive")
    run("scrollTo(0, 1e6)")
    assert run("return scrollY") > 0 and run("return board.getBoundingClientRect().top") >= 0
    assert run("return document.documentElement.scrollWidth") <= 360

    def scrolled_list():
        run("document.getElementById('plan').scrollTop += 900")
        return page.texts("#plan button")

    assert result.cost > 240 and eventually(lambda: scrolled_list() == result.moves)
    run("document.getElementById('next').focus()")
    page.press(Keys.SPACE, Keys.SPACE)
    assert page.texts("#caption")[0].startswith("Step 2 ") and page.texts("#play") == ["Play"]
    Select(page.browser.find_element(By.ID, "speed")).select_by_visible_text("Very slow")
    assert run("return pause()") == 3000

    page.show(gridproof.solve, gridproof.Puzzle(values="[0, 1]", size="1x2", rules=["runs(cells) == [1]"]))
    colour = "return getComputedStyle(document.querySelector(arguments[0])).backgroundColor.match(/\\d+/g)"
    shaded, light = (sum(map(int, run(colour, tile))) for tile in (".tile.dark", ".tile:not(.dark)"))
    assert shaded < light


def keeps_text_as_text(page):
    tiles = ["</script><img/src=x>", "<!--<script>", "$script&amp;", "__proto__"]
    title = "</title><h2>$data</h2>\u2028"
    puzzle = gridproof.load("swapgame").replace(description=title, rules=['cells[0] != "</script><b>"'])
    page.show(gridproof.solve, puzzle, [tiles[:2], tiles[2:]])
    assert page.tiles == tiles and page.texts("h1") == page.texts("title") == [
        "</title><h2>$data</h2>\\u2028"
    ]
    assert page.texts("code") == list(puzzle.rules) and page.texts("img, b") == []


def test_the_page(page, tmp_path):
    steps_through_a_plan(page, tmp_path)
    plays_the_deductions_of_fractions(page)
    plays_shifts(page)
    plays_cycles_with_costs(page)
    fills_a_board(page)
    shows_holes_regions_and_clues(page)
    shows_where_an_answer_fails(page)
    says_nothing_untrue(page, tmp_path)
    marks_the_cells_of_any_rule(page)
    keeps_text_as_text(page)
    can_be_followed_on_a_phone(page)
    assert page.browser.get_log("browser") == []
    assert page.browser.execute_script("return performance.getEntriesByType('resource').length") == 0
