"""Driving the site through WebDriver, as pages.py does through Playwright."""

import json
import time
from contextlib import suppress

import psutil
from selenium.common import TimeoutException, WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

STATUS = "run-view header [role=status]"
OUTPUT = "output-view .output"
PATIENCE = 300  # Seconds. A test may boot Pyodide twice while CI runs other steps on the same cores.
_CALL = """const [name, text, done] = arguments;
import("./wearer.js").then((wearer) => wearer[name](...JSON.parse(text)))
  .then((value) => done(JSON.stringify(value)), (error) => done(JSON.stringify(String(error))));"""


class Tab:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site
        driver.set_script_timeout(PATIENCE)
        driver.set_window_size(1280, 1300)

    def preset(self, **settings):
        """Forgets every other setting."""
        self.driver.get(f"{self.site}/blank.html")
        self.forget_settings()
        for name, value in settings.items():
            key = f"hermit-wearer:{name.replace('_', '-')}"
            self.driver.execute_script("localStorage.setItem(...arguments)", key, json.dumps(value))

    def forget_settings(self):
        self.driver.execute_script("localStorage.clear(); sessionStorage.clear()")

    def call(self, name, *args):
        """Calls a function of wearer.js."""
        return json.loads(self.driver.execute_async_script(_CALL, name, json.dumps(args)))

    def until(self, condition):
        try:
            wait = WebDriverWait(self.driver, PATIENCE, 0.2, [WebDriverException])
            return wait.until(lambda _: condition())
        except TimeoutException as error:
            raise AssertionError(f"Gave up waiting. The page says:\n{self.text('body')}") from error

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def text(self, selector):
        return self.find(selector).get_property("innerText").strip()

    def shows(self, selector, words):
        self.until(lambda: words in self.driver.find_element(By.CSS_SELECTOR, selector).text)

    def field(self, label):
        labelled = f"//label[starts-with(normalize-space(), '{label}')]"
        return self.until(
            lambda: self.driver.find_element(By.XPATH, f"{labelled}//input | //*[@id = {labelled}/@for]")
        )

    def fill(self, label, text):
        field = self.field(label)
        field.click()  # WebKit lets no script move the focus into a cross-site frame
        # Not clear(), which fires no input event: the page would draw the old text again.
        field.send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE)
        field.send_keys(text)
        assert field.get_property("value") == text
        return field

    def press(self, words):
        path = f"//*[self::button or self::summary][starts-with(normalize-space(), '{words}')]"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True)

    def open_card(self, card):
        self.driver.get(f"{self.site}/?card={card}")
        self.find("#hermit-name")  # and not the form that stands in while it is checked

    def go_to(self, card):
        """Without loading the page again."""
        self.fill("Words to search for", card).send_keys(Keys.ENTER)
        self.shows("#hermit-name", card)

    def write(self, file, text):
        def find():
            for each in self.driver.find_elements(By.CSS_SELECTOR, "code-editor"):
                for found in each.shadow_root.find_elements(By.CSS_SELECTOR, f"[aria-label='{file}']"):
                    return found

        self.until(find).send_keys(Keys.CONTROL, "a")
        # Typing more through the driver would move the caret, or keep Control down.
        self.driver.execute_script("document.execCommand('insertText', false, arguments[0])", text)

    def wear(self, task):
        self.fill("Task", task)
        self.press("Wear it")

    def enter_widget(self, brain):
        """A cross-site frame has storage of its own, so its model is typed in."""
        inside = self.until(lambda: self.find("hermit-wear").shadow_root)
        inside.find_element(By.CSS_SELECTOR, "button").click()
        self.driver.switch_to.frame(inside.find_element(By.CSS_SELECTOR, "iframe"))
        self.press("Choose")
        self.press("Custom endpoint")
        self.until(lambda: self.field("Endpoint").get_property("value") == "")
        self.fill("Endpoint", brain["url"])
        self.field("Model").click()  # which lists the endpoint's models, and takes the only one
        self.until(lambda: self.field("Model").get_property("value") == brain["model"])

    def busy_cores(self):
        """The processor time that the browser's processes use in the next second."""
        before = self._processor_times()
        time.sleep(1)
        return sum(used - before.get(pid, 0) for pid, used in self._processor_times().items())

    def _processor_times(self):
        times = {}
        for process in psutil.Process(self.driver.service.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                times[process.pid] = sum(process.cpu_times()[:2])
        return times
