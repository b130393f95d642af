// Run by tests/cli/test_report.py, which writes $REPORT and picks the tests whose names start with its scenario.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Every test also fails on a console error, a dialog or a request. */
function scenario(name, use) {
  test(name, async (context) => {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, timeout: 120_000 });
    context.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
    page.setDefaultTimeout(120_000);
    const address = pathToFileURL(process.env.REPORT).href;
    const problems = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("dialog", (dialog) => dialog.dismiss().then(() => problems.push("a dialog")));
    page.on("request", (request) => request.url() !== address && problems.push(request.url()));
    await page.goto(address);
    await use(page, context);
    assert.deepEqual(problems, []);
  });
}

const column = (page, number) => page.locator(`#table-rows td:nth-child(${number})`).allTextContents();
const selected = (page) => page.locator("#detail h3").textContent();

scenario("shop: the report can be read and used", async (page, context) => {
  await context.test("it opens with the total, the risks and the savings", async () => {
    assert.match(await page.locator("#figures").textContent(), /Compute\$[\d,]+ a month[\d,]+ credits/);
    assert.match(await page.locator("#risks").textContent(), /never sleeps/);
    await page.locator("#savings summary").first().click();
    assert.match(await page.locator("#savings details[open]").innerText(), /ALTER [^]*Catch:/);
  });

  await context.test("a click on the graph shows why", async () => {
    await page.locator(".node", { hasText: "STG_SHIPMENTS" }).click();
    assert.match(await page.locator("#detail").textContent(), /FULL.*CURRENT_TIMESTAMP.*stg_shipments\.sql:6/);
  });

  await context.test("the graph zooms, and works by keyboard", async () => {
    const width = async () => Number((await page.locator("#graph").getAttribute("viewBox")).split(" ")[2]);
    const fitted = await width();
    await page.keyboard.press("+");
    assert.ok((await width()) < fitted);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    assert.match(await selected(page), /^SHOP\.RAW\./);
    await page.locator("#zoom-fit").click();
    assert.equal(await width(), fitted);
  });

  await context.test("the list sorts and searches", async () => {
    const credits = (await column(page, 7)).map((text) => Number(text.replace(/[,<]/g, "")));
    assert.deepEqual(
      credits,
      [...credits].sort((a, b) => b - a),
    );
    await page.locator("th button", { hasText: "Table" }).press("Enter");
    const names = await column(page, 1);
    assert.equal(names.length, 17);
    assert.deepEqual(names, [...names].sort());
    await page.locator("#search").fill("marts FULL");
    assert.deepEqual(await column(page, 1), ["SHOP.MARTS.CUSTOMER_VALUE", "SHOP.MARTS.DELIVERY_TIMES"]);
    await page.locator("#table-rows button").first().click();
    assert.equal(await selected(page), "SHOP.MARTS.CUSTOMER_VALUE");
  });

  await context.test("the timeline changes its window", async () => {
    await page.locator("#window").selectOption("86400");
    assert.equal(await page.locator("#timelines svg[viewBox='0 0 86400 1']").count(), 3);
  });

  await context.test("it is dark on a dark screen, and never on paper", async () => {
    const ink = () => page.locator("body").evaluate((body) => getComputedStyle(body).color);
    const onLight = await ink();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await ink(), onLight);
    await page.emulateMedia({ media: "print" });
    assert.equal(await ink(), onLight);
    assert.ok(await page.locator("nav").isHidden());
  });
});

scenario("names: markup in a name stays text", async (page) => {
  assert.deepEqual((await column(page, 1)).sort(), [
    '"/* scripts */"',
    '"</script><img src=x onerror=alert(1)>"',
    '"=1+1"',
  ]);
  await page.locator("#table-rows button", { hasText: "img" }).click();
  assert.match(await selected(page), /onerror/);
  assert.equal(await page.locator("img, b").count(), 0);
});

scenario("large: the page stays small, and every table can be reached", async (page) => {
  assert.equal(await page.locator("#table-count").textContent(), "The first 50 of 5,000 tables");
  assert.ok((await page.locator("*").count()) < 3000);
  await page.locator("#search").fill("t4999");
  await page.locator("#table-rows button").click();
  assert.equal(await selected(page), "T4999");
  await page.locator(".node", { hasText: "T1666" }).click();
  assert.equal(await selected(page), "T1666");
});

scenario("empty: there is nothing to show", async (page) => {
  assert.equal(await page.locator("#table-count").textContent(), "0 tables");
});

scenario("unbounded: a target that cannot be judged is not counted as met", async (page) => {
  assert.match(await page.locator("#figures").textContent(), /Freshness targets met0 of 1.*Not known for 1 table/);
});
