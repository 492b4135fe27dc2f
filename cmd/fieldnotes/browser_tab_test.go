//go:build browser

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is a real browser that has been let in by a server.
type tab struct {
	*user
	driver driver
	// ctx is for what only Chromium can do.
	ctx    context.Context
	origin string
	// base is the path below which the server shows the site to a browser.
	base string
}

// driver is what the main flows ask of any browser.
type driver interface {
	open(url string) error
	run(script string) error
	text(expression string) (string, error)
	click(selector string) error
	press(keys string) error
	// insert puts text into the focused field in one piece.
	insert(text string) error
}

type chromium struct{ ctx context.Context }

func (c chromium) open(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }

func (c chromium) run(script string) error {
	return chromedp.Do(c.ctx, chromedp.Evaluate[chromedp.Void](script))
}

func (c chromium) text(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

// click comes from elsewhere, as a hand does. The page drops a click on what has just slid under a resting pointer.
func (c chromium) click(selector string) error {
	away := chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0)
	return chromedp.Do(c.ctx, away, chromedp.Click(chromedp.CSS(selector)))
}

// press sends Enter as a keyboard does, so that it types no line break if the page objects.
func (c chromium) press(keys string) error {
	before, after, hasEnter := strings.Cut(keys, kb.Enter)
	if err := chromedp.Do(c.ctx, chromedp.KeyEvent(before)); err != nil || !hasEnter {
		return err
	}
	enter := input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: kb.Enter, WindowsVirtualKeyCode: 13}
	if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, enter); err != nil {
		return err
	}
	return c.press(after)
}

func (c chromium) insert(text string) error {
	_, err := chromedp.Call(c.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// browse fails the test on any exception or breach of the content policy in the page.
func (u *user) browse(s *server) *tab {
	u.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1200, 800),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
	if path := os.Getenv("CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, giveUp := context.WithTimeout(context.Background(), 8*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleException ||
				strings.Contains(message.Text, "Content Security Policy")) {
				u.Errorf("the console says: %s", message.Text)
			}
		}
	}()
	u.Cleanup(func() {
		closeTab()
		closeBrowser()
		giveUp()
		<-heard
	})
	return u.enter(ctx, chromium{ctx}, s)
}

func (u *user) enter(ctx context.Context, d driver, s *server) *tab {
	u.Helper()
	b := &tab{u, d, ctx, s.origin, ""}
	b.open("/?token=" + s.token)
	b.until(`location.search === ""`)
	b.base = strings.TrimSuffix(b.text("location.pathname"), "/")
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

func (b *tab) open(path string) {
	b.Helper()
	b.must(b.driver.open(b.origin + b.base + path))
}

func (b *tab) eval(script string) {
	b.Helper()
	b.must(b.driver.run(script))
}

// text returns the value of an expression, or of a promise.
func (b *tab) text(expression string) string {
	b.Helper()
	text, err := b.driver.text("Promise.resolve(" + expression + ").then(String)")
	b.must(err)
	return text
}

// isLoaded holds once the page's scripts have run.
const isLoaded = `document.readyState === "complete"`

// leave runs a script that leads to another page, or reloads this one, and waits until that has loaded.
func (b *tab) leave(script string) {
	b.Helper()
	b.eval(`document.body.dataset.left = true; addEventListener("pagehide", () => delete document.body.dataset.left);
		setTimeout(() => ` + script + `)`)
	b.until(`!document.body.dataset.left && ` + isLoaded)
}

func (b *tab) reload() {
	b.Helper()
	b.leave("location.reload()")
}

func (b *tab) back() {
	b.Helper()
	b.leave("history.back()")
}

// arrives waits until the page at a path has loaded, with its scripts.
func (b *tab) arrives(path string) {
	b.Helper()
	b.until(fmt.Sprintf(`location.pathname.includes(%q) && %s`, path, isLoaded))
}

// comeBack does what the window does when the operator returns to it.
func (b *tab) comeBack() {
	b.Helper()
	b.until(isLoaded)
	b.eval(`dispatchEvent(new Event("focus"))`)
}

// holds waits until a field has exactly this text.
func (b *tab) holds(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.querySelector(%q).value === %q`, selector, text))
}

// holdAnswers lets each POST reach the server, but keeps its answer until the page calls deliver() or lose().
func (b *tab) holdAnswers() {
	b.Helper()
	b.eval(`{
		const real = window.fetch;
		const held = new Promise((resolve, reject) => {
			window.deliver = () => { window.fetch = real; resolve() };
			window.lose = () => { window.fetch = real; reject(new TypeError("lost")) };
		});
		window.isHeld = false;
		window.fetch = async (url, options) => {
			const response = await real(url, options);
			if (options?.method === "POST" && !url.endsWith("drafts")) { window.isHeld = true; await held }
			return response;
		};
	}`)
}

// until waits for a condition, through any navigation.
func (b *tab) until(condition string) {
	b.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		if met, err := b.driver.text("String(Boolean(" + condition + "))"); err == nil && met == "true" {
			return
		}
	}
	text, _ := b.driver.text(`location.href + "\n" + document.body.innerText`)
	b.Fatalf("never true: %s\n%s", condition, text)
}

func (b *tab) sees(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() &&
		(e.matches("textarea") ? e.value : e.textContent).includes(%q))`, selector, text))
}

func (b *tab) click(selector string) {
	b.Helper()
	b.sees(selector, "")
	b.until(isLoaded)
	b.must(b.driver.click(selector))
}

func (b *tab) tripleClick(selector string) {
	b.Helper()
	corner := fmt.Sprintf(`(({x, y}) => [x, y])(document.querySelector(%q).getBoundingClientRect())`, selector)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](corner))
	b.must(err)
	b.clickAt(point{at[0] + 10, at[1] + 10}, 3)
}

func (b *tab) press(keys string) {
	b.Helper()
	b.must(b.driver.press(keys))
}

// shortcut presses a letter as a keyboard does; press would type it even if the page objected.
func (b *tab) shortcut(letter string) {
	b.Helper()
	key := input.DispatchKeyEventParams{Type: "keyDown", Key: letter, Text: letter}
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, key)
	b.must(err)
}

// paste puts text into a field in one piece.
func (b *tab) paste(selector, text string) {
	b.Helper()
	b.click(selector)
	b.must(b.driver.insert(text))
}

// selectText selects from the last place of first to the end of the last place of last.
func (b *tab) selectText(first, last string) {
	b.Helper()
	b.eval(fmt.Sprintf(`{
		const find = (text) => {
			const node = [...document.querySelectorAll("#text [data-at]")]
				.findLast(run => run.textContent.includes(text)).firstChild;
			return [node, node.data.lastIndexOf(text)];
		};
		const [end, at] = find(%[2]q);
		getSelection().setBaseAndExtent(...find(%[1]q), end, at + %[2]q.length);
	}`, first, last))
}

// stopFollowing keeps the page from reloading by itself, so that the operator acts on what is out of date.
func (b *tab) stopFollowing() {
	b.Helper()
	b.text(`(Object.defineProperty(document, "hidden", { value: true }),
		addEventListener("focus", (event) => event.stopImmediatePropagation(), true),
		import("` + b.base + `/assets/live.js").then((live) => live.refresh()))`)
}

// save writes the open composer's note, and waits for its thread.
func (b *tab) save(text string) {
	b.Helper()
	b.paste("#draft", text)
	b.click("#composer .primary")
	b.sees(".thread", text)
}

// picture leaves a screenshot in the folder that SCREENSHOTS names, if it is set.
func (b *tab) picture(name string) {
	b.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		b.must(err)
		b.must(os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o644))
	}
}

func furnishedTab(t *testing.T) (b *tab, pages map[string]string) {
	u := newUser(t)
	pages = sitePages(u.furnish())
	return u.browse(u.serve()), pages
}

// inBothBrowsers runs one of the main flows in Chromium and in Firefox.
func inBothBrowsers(t *testing.T, flow func(b *tab, pages map[string]string)) {
	t.Run("chromium", func(t *testing.T) { flow(furnishedTab(t)) })
	t.Run("firefox", func(t *testing.T) {
		u := newUser(t)
		pages := sitePages(u.furnish())
		flow(u.enter(t.Context(), u.startFirefox(), u.serve()), pages)
	})
}
