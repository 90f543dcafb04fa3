package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// probePage shows the report in a frame as wide as a phone, and writes down what it finds.
const probePage = `<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,"><pre></pre>
<script>
function probe(w) {
  const d = w.document, root = d.documentElement;
  d.querySelectorAll("details").forEach(e => e.open = true);
  document.querySelector("pre").textContent = JSON.stringify({
    Overflow: root.scrollWidth - root.clientWidth,
    Scripts: d.scripts.length,
    Images: d.images.length,
    BrokenImages: [...d.images].filter(e => !e.naturalWidth || !e.alt).length,
    BrokenLinks: [...d.links].filter(e => !d.getElementById(e.hash.slice(1))).length,
    Articles: d.querySelectorAll("article").length,
    Icon: d.querySelector("link[rel=icon]")?.href,
    Caption: d.querySelector("figcaption")?.lastChild.textContent,
  });
}
</script>
<iframe src="/report.html" width="375" height="700" onload="probe(this.contentWindow)"></iframe>`

// sighting is what a browser made of a page.
type sighting struct {
	Overflow, Scripts, Images, BrokenImages, BrokenLinks, Articles int
	Icon, Caption                                                  string
	Console, Requests                                              []string
}

// browse opens a page from loopback. The page's own policy forbids other hosts,
// and a breach of it is a console message.
func browse(t *testing.T, chromium, page string) sighting {
	t.Helper()
	var mutex sync.Mutex
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, probePage)
		case "/report.html":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, page)
		default:
			mutex.Lock()
			defer mutex.Unlock()
			requests = append(requests, r.URL.Path)
		}
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--hide-scrollbars", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	var log strings.Builder
	cmd.Stderr, cmd.WaitDelay = &log, 10*time.Second
	dom, err := cmd.Output()
	found := regexp.MustCompile(`<pre>(.+)</pre>`).FindSubmatch(dom)
	if err != nil || found == nil {
		t.Fatalf("%v\n%s\n%s", err, dom, &log)
	}
	var s sighting
	must(t, json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &s))
	mutex.Lock()
	defer mutex.Unlock()
	s.Console, s.Requests = regexp.MustCompile(`:CONSOLE.*`).FindAllString(log.String(), -1), requests
	return s
}

func TestReportInChromium(t *testing.T) {
	chromium := reportTool(t, "chromium", "chromium-browser", "google-chrome")
	sound := func(t *testing.T) sighting {
		t.Helper()
		s := browse(t, chromium, read(t, "figures/report.html"))
		if s.Overflow+s.Scripts+s.BrokenImages+s.BrokenLinks+len(s.Console)+len(s.Requests) > 0 ||
			s.Articles == 0 || s.Images <= s.Articles || s.Icon != "data:," {
			t.Errorf("%+v", s)
		}
		return s
	}
	t.Run("real", func(t *testing.T) {
		enterRealReport(t)
		sound(t)
	})
	t.Run("hostile", func(t *testing.T) {
		enterHostileReport(t)
		if s := sound(t); s.Caption != hostileLabel {
			t.Errorf("the caption reads %q", s.Caption)
		}
	})
	t.Run("faults are seen", func(t *testing.T) {
		s := browse(t, chromium, `<!DOCTYPE html><script>missing()</script><img src="/x"><a href="#y" style="display:block;width:400px">y</a>`)
		if min(s.Overflow, s.Scripts, s.BrokenImages, s.BrokenLinks, len(s.Console), len(s.Requests)) == 0 {
			t.Errorf("%+v", s)
		}
	})
}
