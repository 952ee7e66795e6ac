package inspector

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/asl/machine"
)

var (
	//go:embed pages.html
	pagesSource string
	//go:embed style.css
	style string

	styleHash = sha256.Sum256([]byte(style))
	// The one image is the empty icon, which keeps a browser from asking the application for its own.
	policy = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
		"'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":    func() template.CSS { return template.CSS(style) },
		"brief":    brief,
		"short":    func(state string) string { return strings.TrimPrefix(state, "/states/") },
		"relative": relative,
		"rounded":  rounded,
	}).Parse(pagesSource))
})

func render[Page any](w http.ResponseWriter, status int, name string, page Page) {
	var html strings.Builder
	if err := pages().ExecuteTemplate(&html, name, page); err != nil {
		http.Error(w, "the page cannot be made: "+brief(err.Error()), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	// A token may be anywhere that an application can put text, a run's id included.
	_, _ = io.WriteString(w, machine.HideTokens(html.String())) // it fails only when the visitor has left
}

// relative tells roughly how far from now a time is.
func relative(t time.Time) string {
	seconds, format := t.Unix()-time.Now().Unix(), "in %d %s"
	if seconds < 0 {
		seconds, format = -seconds, "%d %s ago"
	}
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds == 0:
		return "now"
	case seconds < 2*minute:
		return fmt.Sprintf(format, seconds, "s")
	case seconds < 2*hour:
		return fmt.Sprintf(format, (seconds+minute/2)/minute, "min")
	case seconds < 2*day:
		return fmt.Sprintf(format, (seconds+hour/2)/hour, "h")
	}
	return fmt.Sprintf(format, (seconds+day/2)/day, "days")
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit)
}
