package inspector_test

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/inspector"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const hostile = `</pre><script>document.title='x'</script><img src=x>"'&`

func failing(text string) fixture.Task {
	return func(_ context.Context, input value.Value) (value.Value, error) { return input, errors.New(text) }
}

func blocking(ctx context.Context, input value.Value) (value.Value, error) {
	<-ctx.Done()
	return input, ctx.Err()
}

func quoted(text string) string { return value.String(text).String() }

func matches(pages []page, pattern string) (found []string) {
	for _, p := range pages {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.text(), -1) {
			found = append(found, match[1])
		}
	}
	return found
}

func countdown(from int) (numbers []string) {
	for n := from; n > 0; n-- {
		numbers = append(numbers, fmt.Sprint(n))
	}
	return numbers
}

func TestRunsAreListedByWorkflowAndStatusInPages(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{}), machines.NewSpread(machines.Task(blocking)))
		r.reads(r.get("?"), "No run matches")
		for n := range 52 {
			r.start("review", fmt.Sprint("essay-", n+1), "1")
		}
		r.start("spread", "essay-7", "[]")
		r.send("essay-9", "approve", `{"accept": true}`)

		reviews := r.get("?").links("review")[0]
		pages := r.leaf(reviews, "Older runs")
		assert.Len(r, pages, 2)
		assert.Equal(r, countdown(52), matches(pages, `essay-(\d+)`))
		assert.Equal(r, []string{"9"}, matches(r.leaf(r.get(reviews).links("done")[0], "Older runs"), `essay-(\d+)`))

		r.reads(r.get("?find=essay-9"), "essay-9 done State done")
		r.reads(r.get("?find=essay-7"), "essay-7 review waiting", "essay-7 spread running")
		r.reads(r.get("?find=none"), "No run matches")
	})
}

func TestAJarenRunShowsItsStoryEvenWithoutItsRevision(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{Publish: failing("the press is down")}))
		run := r.start("review", "r", `{"id": 9223372036854775807}`)
		r.reads(r.get(run), "r waiting", "Next deadline 2000-01-01 00:01:00 UTC in 60 s", "Revision review/1", `Input { "id": 9223372036854775807 }`)
		r.send("r", "shrug", "-9007199254740993")
		r.send("r", "approve", `{"accept": true}`)

		story := []string{
			"r failed", "can be retried JF2006", "the press is down", "Next deadline none", "Started in draft", "Ran left in check ok",
			"Event in review approve: accepted", "Pending work publish Input {", "shrug ignored no transition", "-9007199254740993",
		}
		r.reads(r.get(run), story...)
		r.serve()
		r.reads(r.get("?find=r"), append(story, "Its revision is not registered here")...)
	})
}

func TestPendingWorkShowsItsCheckpointsAndADoneRunItsResult(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{Right: func(_ context.Context, input value.Value) (value.Value, error) {
			time.Sleep(time.Second)
			return input, nil
		}}))
		run := r.start("review", "r", "7")
		r.reads(r.get(run), `Pending work check Input 7 Checkpoints { "left": 7 }`)
		time.Sleep(time.Hour)
		r.reads(r.get(run), "Timer fired in review", "Finished in expired", "Result 7")
		assert.NotContains(r, r.get(run), "Pending work")
	})
}

func TestAMachineShowsItsBranchesInPages(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(machines.NewSpread(machines.Task(func(ctx context.Context, input value.Value) (value.Value, error) {
			if input.String() == "3" {
				return input, &asl.Error{Name: "Busy"}
			}
			return blocking(ctx, input)
		})))
		items := countdown(45)
		pages := r.leaf(r.start("spread", "r", "["+strings.Join(items, ",")+"]"), "More branches")
		assert.Len(r, pages, 3)
		assert.Equal(r, items, matches(pages, `Each\[\d+\](?: retry 1)? Input (\d+)`))
		r.reads(pages[2], "waits to retry, due in 1 s Each[42] retry 1")
	})
}

func TestALongHistoryComesInPagesWithoutGapOrRepeat(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{}), machines.NewSpread(machines.Task(blocking)))
		run := r.start("review", "r", "1")
		for n := range 130 {
			r.send("r", fmt.Sprint("e", n+1), "null")
		}
		assert.Equal(r, countdown(130), matches(r.leaf(run, "Older entries"), `Event in review e(\d+)`))
		assert.Equal(r, countdown(130), matches(r.leaf(run, "Older events"), `e(\d+) ignored`))

		// One write enters all of these iterations.
		pages := r.leaf(r.start("spread", "r", "["+strings.Join(countdown(250), ",")+"]"), "Older entries")
		assert.Len(r, pages, 3)
		assert.Equal(r, countdown(250)[:249], matches(pages, `Entered Item visit (\d+)`))
	})
}

func TestHugeValuesAreCutAndCanBeSeenWhole(t *testing.T) {
	bubble(t, func(r *rig) {
		long, complaint := strings.Repeat("é", 200_000)+"end", strings.Repeat("x", 5000)+"end"
		deep := strings.Repeat("[", 900) + `"end"` + strings.Repeat("]", 900)
		r.serve(fixture.NewReview(&fixture.Tasks{Publish: failing(complaint)}))
		run := r.start("review", "r", quoted(long))
		r.send("r", "shrug", deep)
		r.send("r", "approve", `{"accept": true}`)

		p := r.get(run)
		assert.Less(r, len(p), 50_000)
		var wholes []page
		for _, link := range p.links("Show all") {
			wholes = append(wholes, r.get(link))
			assert.Contains(r, wholes[len(wholes)-1], "end", link)
			assert.Equal(r, "text/plain; charset=utf-8", r.request(http.MethodGet, link, nil).Header().Get("Content-Type"))
		}
		assert.Len(r, wholes, 7, "the error, its entry, the pending input, a payload, the data, the input and the results")
		assert.True(r, slices.Contains(wholes, page(quoted(long))) && slices.Contains(wholes, page(deep)))
	})
}

func TestAnyIDHasAPageAndAllTextStaysText(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{Publish: failing(hostile)}))
		r.handler = operator.New(r.engine)
		for _, id := range []string{hostile, "..", "a//b/../c", "a?b=c&run=d#e;f", "%2F %zz+", " a\nb ", "日本語", "javascript:x", strings.Repeat("é", 256)} {
			r.start("review", id, `{`+quoted(hostile)+`:`+quoted(hostile)+`}`)
			r.send(id, hostile, quoted(hostile))
			r.send(id, "approve", `{"accept": true}`)
			links := r.get("?").links(id)
			require.Len(r, links, 1, id)
			r.reads(r.get(links[0]), strings.Join(strings.Fields(id+" failed"), " "), hostile)
			r.reads(r.get("?find="+url.QueryEscape(id)), "Timeline")
		}
		all := r.crawl() + string(r.get("?find=x"+url.QueryEscape(hostile))+r.get("?workflow="+url.QueryEscape(hostile))) +
			r.request(http.MethodGet, "?status="+url.QueryEscape(hostile), nil).Body.String()
		assert.NotRegexp(r, `<script|<img|https?://|ZgotmplZ`, all)
	})
}

func TestNoPageGivesAwayATokenOrTheSeed(t *testing.T) {
	bubble(t, func(r *rig) {
		var tokens []asl.Token
		callback := machines.NewCallback(machines.Task(func(ctx context.Context, input value.Value) (value.Value, error) {
			tokens = append(tokens, asl.TokenOf(ctx))
			return input, nil
		}))
		tasks := &fixture.Tasks{}
		r.serve(callback, fixture.NewReview(tasks))
		run := r.start("callback", "r", "{}")
		token := string(tokens[0])
		require.NoError(r, tokens[0].SendHeartbeat(r.ctx, r.engine))
		r.reads(r.get(run), "Ask waits for its callback", "TaskHeartbeat accepted", ".[hidden]")

		// Another run has the token everywhere, also where values and texts are cut.
		tasks.Publish = failing(strings.Repeat(token+" ", 100))
		r.start("review", token, `{`+quoted(token)+`:`+quoted("https://example.com/?t=x"+token)+`}`)
		for padding := range len(token) {
			many := strings.Repeat("-", padding) + strings.Repeat(token, 100)
			r.send(token, many, quoted(many))
		}
		r.send(token, "approve", `{"accept": true}`)
		synctest.Wait()

		snapshot, err := r.engine.Export(r.ctx, workflow.Key{Workflow: "callback", RunID: "r"})
		require.NoError(r, err)
		seed, _ := snapshot.Member("state").Member("seed").Text()
		require.Len(r, seed, 32)
		all := r.crawl() + string(r.get(run+"&value=state"))
		assert.Contains(r, all, "can be retried", "a run with a token in its id has a page")
		assert.NotContains(r, all, token[:len(token)-20], "not even the start of the secret")
		assert.NotContains(r, all, seed)
		assert.Equal(r, http.StatusNotFound, r.request(http.MethodGet, run+"&value=state&value=seed", nil).Code)
	})
}

func (r *rig) status(id string) workflow.Status {
	info, err := r.engine.Get(r.ctx, workflow.Key{Workflow: "review", RunID: id})
	require.NoError(r, err)
	return info.Status
}

func TestEachActionNeedsItsOwnConsentAndTheSameOrigin(t *testing.T) {
	bubble(t, func(r *rig) {
		tasks := &fixture.Tasks{Publish: failing("down")}
		r.serve(fixture.NewReview(tasks))
		run := r.start("review", "r", "1")
		r.send("r", "approve", `{"accept": true}`)
		before, form := r.get(run), url.Values{"type": {"redo"}}
		assert.NotContains(r, before, `method="post"`)

		for action, others := range map[string]inspector.Config{
			"retry": {Cancel: true, Send: true}, "cancel": {Retry: true, Send: true}, "send": {Retry: true, Cancel: true},
		} {
			target := run + "&do=" + action
			for _, config := range []inspector.Config{{}, others} {
				r.handler = config.New(r.engine)
				assert.NotContains(r, r.get(run), "do="+action)
				assert.Equal(r, http.StatusForbidden, r.request(http.MethodPost, target, form).Code)
			}
			r.handler = operator.New(r.engine)
			assert.Contains(r, r.get(target), "do="+action, "and a GET does nothing")
			assert.Equal(r, http.StatusForbidden, r.request(http.MethodPost, target, form, "Sec-Fetch-Site", "cross-site").Code)
			assert.Equal(r, http.StatusForbidden, r.request(http.MethodPost, target, form, "Origin", "https://other.example").Code)
		}
		r.handler = inspector.New(r.engine)
		assert.Equal(r, before, r.get(run))
	})
}

func TestAnOperatorSendsRetriesAndCancels(t *testing.T) {
	bubble(t, func(r *rig) {
		tasks := &fixture.Tasks{Publish: failing("down")}
		r.serve(fixture.NewReview(tasks))
		r.handler = operator.New(r.engine)
		post := func(target string, form url.Values) int {
			return r.request(http.MethodPost, target, form, "Sec-Fetch-Site", "same-origin").Code
		}
		run, other := r.start("review", "r", "1"), r.start("review", "other", "1")
		assert.Equal(r, http.StatusConflict, post(run+"&do=retry", nil))
		assert.Equal(r, http.StatusBadRequest, post(run+"&do=send", url.Values{"type": {"approve"}, "payload": {"{"}}))
		assert.Equal(r, http.StatusBadRequest, post(run+"&do=send", nil))
		for range 2 {
			form := url.Values{"id": {"once"}, "type": {"approve"}, "payload": {`{"accept": true, "by": 9007199254740993}`}}
			assert.Equal(r, http.StatusSeeOther, post(run+"&do=send", form))
		}
		r.reads(r.get(run), "r failed", "1 received", "9007199254740993")

		tasks.Publish = nil
		assert.Equal(r, http.StatusSeeOther, post(run+"&do=retry", nil))
		assert.Equal(r, workflow.Done, r.status("r"))
		assert.Equal(r, http.StatusConflict, post(run+"&do=cancel", nil))
		assert.Equal(r, http.StatusSeeOther, post(other+"&do=cancel", nil))
		assert.Equal(r, workflow.Canceled, r.status("other"))
	})
}

func TestAStalePageCannotAnswerALaterWait(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{}))
		r.handler = operator.New(r.engine)
		form := regexp.MustCompile(`action="([^"]*do=send[^"]*)"`).FindStringSubmatch(string(r.get(r.start("review", "r", "1"))))
		target := html.UnescapeString(form[1])
		assert.Equal(r, http.StatusSeeOther, r.request(http.MethodPost, target, url.Values{"type": {"redo"}}).Code)
		assert.Equal(r, http.StatusConflict, r.request(http.MethodPost, target, url.Values{"type": {"redo"}}).Code)
	})
}

func TestBadRequestsGetTheirStatus(t *testing.T) {
	bubble(t, func(r *rig) {
		r.serve(fixture.NewReview(&fixture.Tasks{}))
		run := r.start("review", "r", "1")
		for want, queries := range map[int][]string{
			http.StatusOK:         {run + "&write=999&entry=999&events=999&branch=999", "?after=1", "?workflow=%00%ff", "?serial=1"},
			http.StatusBadRequest: {"?status=odd", "?after=-1", run + "&write=x", "?run=r", "?find=%00", "?serial=9223372036854775807"},
			http.StatusNotFound: {
				"?workflow=review&run=none", "?serial=2", "?serial=0", run + "&value=", run + "&value=error", run + "&value=result",
				run + "&value=detail&value=x&value=0", run + "&value=payload&value=9", run + "&value=reason",
			},
		} {
			for _, query := range queries {
				response := r.request(http.MethodGet, query, nil)
				assert.Equal(r, want, response.Code, query)
				assert.Contains(r, response.Header().Get("Content-Security-Policy"), "default-src 'none'")
			}
		}
		assert.Equal(r, http.StatusMethodNotAllowed, r.request(http.MethodDelete, run, nil).Code)
	})
}

// damaged is a store whose journal has lost its edits.
type damaged struct{ store.Store }

func (d damaged) Journal(ctx context.Context, run, from, to int64) ([]store.Entry, error) {
	entries, err := d.Store.Journal(ctx, run, from, to)
	for i := range entries {
		entries[i].Edits = "{"
	}
	return entries, err
}

func TestACorruptRunShowsWhatIsLeft(t *testing.T) {
	bubble(t, func(r *rig) {
		r.store = damaged{r.store}
		r.serve(fixture.NewReview(&fixture.Tasks{}))
		r.reads(r.get(r.start("review", "r", "1")), "Part of this run cannot be read JF2016", "Entered review")
	})
}
