//go:build browser

package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// tab is a real browser that has been let in by a server.
type tab struct {
	*user
	ctx    context.Context
	origin string
}

// browse fails the test on any exception or breach of the content policy in the page.
func (u *user) browse(s *server) *tab {
	u.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1200, 800),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if path := os.Getenv("CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, giveUp := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy")) {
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
	b := &tab{u, ctx, s.origin}
	b.open("/?token=" + s.token)
	b.until(`location.search === ""`)
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

func (b *tab) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.origin + path))
}

func (b *tab) eval(script string) {
	b.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script))
}

// until waits for a condition, through any navigation.
func (b *tab) until(condition string) {
	b.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		if met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); err == nil && met {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
	b.Fatalf("never true: %s\n%s", condition, text)
}

func (b *tab) sees(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && (e.matches("textarea") ? e.value : e.textContent).includes(%q))`, selector, text))
}

func (b *tab) click(selector string) {
	b.Helper()
	b.sees(selector, "")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) tripleClick(selector string) {
	b.Helper()
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`(({x, y}) => [x, y])(document.querySelector(%q).getBoundingClientRect())`, selector)))
	b.must(err)
	b.do(chromedp.MouseClickXY(at[0]+10, at[1]+10, chromedp.ClickCount(3)))
}

func (b *tab) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// shortcut presses a letter as a keyboard does; press would type it even if the page objected.
func (b *tab) shortcut(letter string) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: letter, Text: letter})
	b.must(err)
}

// paste puts text into a field in one piece.
func (b *tab) paste(selector, text string) {
	b.Helper()
	b.click(selector)
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	b.must(err)
}

// selectText selects from the last place of first to the end of the last place of last.
func (b *tab) selectText(first, last string) {
	b.Helper()
	b.eval(fmt.Sprintf(`{
		const find = (text) => {
			const node = [...document.querySelectorAll("#text [data-at]")].findLast(run => run.textContent.includes(text)).firstChild;
			return [node, node.data.lastIndexOf(text)];
		};
		const [end, at] = find(%[2]q);
		getSelection().setBaseAndExtent(...find(%[1]q), end, at + %[2]q.length);
	}`, first, last))
}

// neverLeave keeps the page from reloading its notes, as it does when its window regains the focus.
func (b *tab) neverLeave() {
	b.Helper()
	b.eval(`addEventListener("focus", (event) => event.stopImmediatePropagation(), true)`)
}

// save writes the open composer's note, and waits for its thread.
func (b *tab) save(text string) {
	b.Helper()
	b.paste("#draft", text)
	b.click("#composer .primary")
	b.sees(".thread", text)
}

func furnishedTab(t *testing.T) (b *tab, pages map[string]string) {
	u := newUser(t)
	pages = sitePages(u.furnish())
	return u.browse(u.serve()), pages
}
