// play_in_browser SCREENSHOT ADDRESS: plays the example game in headless Chromium, and prints the page's last line.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

const [screenshot = "", address = ""] = process.argv.slice(2);
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage({ viewport: { width: 900, height: 516 } });
  page.setDefaultTimeout(120_000);
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await Promise.all([page.waitForEvent("websocket"), page.goto(address)]);
  console.log("connected");

  await page.getByText(/[1-9]\d* bytes a second · 99 shots left/).waitFor();
  await page.keyboard.down("ArrowRight");
  await page.keyboard.down("Space");
  await page.getByText("98 shots left").waitFor();
  await page.keyboard.up("ArrowRight");
  await page.screenshot({ path: screenshot });
  const centre = await page.evaluate(() => [...(document.querySelector("canvas")?.getContext("2d")?.getImageData(440, 220, 1, 1).data ?? [])]);
  assert.notDeepEqual(centre.slice(0, 3), [0x1b, 0x24, 0x30], "the player is drawn in the middle");
  assert.equal(centre[3], 255);

  console.log(await page.getByText(/^state of player/).textContent());
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
