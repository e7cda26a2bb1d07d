"""Chromium and Firefox without a screen, and a page as a reader uses it."""

import os
import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


def program(*names):
    """Without a path, Selenium would try to download one."""
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on the PATH. .ci/run shows how to install it."
    return found


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ("--headless", "--disable-dev-shm-usage", "--window-size=1200,900"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    for flag in ("--headless", "--width=1200", "--height=900"):
        options.add_argument(flag)
    preferences = {
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, path, address=""):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + address)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def until(self, condition):
        return WebDriverWait(self.driver, 10, 0.02).until(lambda _: condition())

    def shows(self, gene, list_):
        """Wait until the status, the search box and the selector all name these."""
        self.until(lambda: self.text("#found").startswith(f"{gene} has "))
        self.until(lambda: self.text("#found").endswith(f" in {list_}.tsv."))
        assert [self.all(s)[0].get_property("value") for s in ("#search", "#list")] == [gene, list_]

    def box(self, element):
        script = "return arguments[0].getBoundingClientRect().toJSON()"
        return self.driver.execute_script(script, element)

    def reveal(self, element):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)

    def click_at(self, element):
        """With the mouse, at the place on the screen where the element's middle is drawn."""
        box, mouse = self.box(element), ActionBuilder(self.driver, duration=0)
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.pointer_action.move_to_location(*map(round, middle)).click()
        mouse.perform()

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def search(self, name):
        self.all("#search")[0].clear()
        self.all("#search")[0].send_keys(name, webdriver.Keys.ENTER)

    def saved(self, button):
        """The file that a button downloads."""
        for path in self.downloads.iterdir():
            path.unlink()
        self.reveal(self.all(button)[0])
        self.click_at(self.all(button)[0])

        def finished():
            files = list(self.downloads.iterdir())
            return [f.suffix for f in files] == [".tsv"] and files[0].stat().st_size and files[0]

        return self.until(finished)

    @contextmanager
    def emulating(self, screen, media="screen"):
        """Another screen, or paper. Only Chromium can."""
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
