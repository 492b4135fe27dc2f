package web

import (
	"context"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/records"
)

const defaultHits, mostHits = 10, 1000

type searchPage struct {
	Request find.Request
	Choices []choice
	Answer  app.Answer
	// Fix is that of the first hit of a query.
	Fix template.HTML
	// Filtered says that a filter is set, and More is the limit that shows further hits, or 0.
	Filtered bool
	More     int
	// Unsaved is filled while there is no query.
	Unsaved []unsavedNote
	// HasSecret keeps the query out of addresses.
	HasSecret bool
}

func (s *site) searchPage(r *http.Request) (any, error) {
	request, err := searchRequest(r)
	if err != nil {
		return nil, err
	}
	answer, err := s.search(r.Context(), request)
	if err != nil {
		return nil, err
	}
	f := request.Filters
	page := searchPage{
		Request: request, Answer: answer, Filtered: f.Kind+f.Type+f.Status+f.Area+f.Since != "" || len(f.Tag) > 0,
		Choices: []choice{
			{"kind", f.Kind, records.Kinds}, {"type", f.Type, records.Types()},
			{"status", f.Status, records.Statuses()},
		},
	}
	page.HasSecret = len(s.ws.Secrets().Find(request.Query)) > 0
	if answer.Query != "" && len(answer.Hits) > 0 {
		page.Fix = s.fixOf(answer.Hits[0])
	}
	if request.Query == "" && !s.ws.ReadOnly {
		page.Unsaved = s.unsavedNotes(r.Context())
	}
	if answer.Total > len(answer.Hits) && request.Limit < mostHits {
		page.More = min(4*request.Limit, mostHits)
	}
	return page, nil
}

// fixOf shows the steps of a kept failure as they are, since they are commands and not Markdown.
func (s *site) fixOf(hit app.Hit) template.HTML {
	if hit.Kind == records.Failure && hit.Fix != "" {
		return template.HTML("<pre>" + escape(hit.Fix) + "</pre>")
	}
	return s.renderedIn(hit.Path, hit.Fix)
}

func searchRequest(r *http.Request) (request find.Request, err error) {
	if err := r.ParseForm(); err != nil {
		return request, unreadBody(err)
	}
	get := func(key string) string { return strings.TrimSpace(r.Form.Get(key)) }
	request = find.Request{
		Query: strings.ReplaceAll(r.Form.Get("q"), "\r\n", "\n"), Limit: defaultHits,
		Filters: find.Filters{
			Kind: get("kind"), Type: get("type"), Status: get("status"), Area: get("area"), Since: get("since"),
		},
	}
	for _, tag := range strings.Split(strings.Join(r.Form["tag"], ","), ",") {
		tag = strings.TrimSpace(tag)
		if tag != "" {
			request.Tag = append(request.Tag, tag)
		}
	}
	if limit := get("limit"); limit != "" {
		request.Limit, err = strconv.Atoi(limit)
		if err != nil || request.Limit < 1 || request.Limit > mostHits {
			return request, fmt.Errorf("the limit is %q; give 1 to %d", limit, mostHits)
		}
	}
	return request, nil
}

// search takes turns, and finishes a search once begun: each keystroke abandons the request
// before it, and an import that was abandoned as often would never end.
func (s *site) search(ctx context.Context, request find.Request) (app.Answer, error) {
	select {
	case s.searching <- struct{}{}:
		defer func() { <-s.searching }()
	case <-ctx.Done():
		return app.Answer{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(s.running, requestTime)
	defer cancel()
	return app.Search(ctx, s.ws, request)
}

func hitLink(hit app.Hit) string {
	switch hit.Kind {
	case records.Review:
		return "/reviews/" + url.PathEscape(hit.ID)
	case records.Failure:
		return "/failures/" + url.PathEscape(hit.ID)
	case records.Plan:
		return "/canvas/" + url.PathEscape(hit.ID)
	case records.Journal:
		at := url.Values{"project": {path.Dir(hit.ID)}, "from": {path.Base(hit.ID)}, "line": {strconv.Itoa(hit.Line)}}
		return "/journal?" + at.Encode()
	}
	if hit.Section != "" { // by its line, since two sections may have one heading
		return fmt.Sprintf("%s?line=%d#%s", noteLink(hit.Ref), hit.Line, sectionAnchor)
	}
	return noteLink(hit.Ref)
}

// marked returns a hit's snippet with the parts that matched highlighted.
func marked(hit app.Hit) template.HTML {
	var out strings.Builder
	done := 0
	for _, mark := range hit.Marks {
		fmt.Fprintf(&out, "%s<mark>%s</mark>",
			escape(hit.Snippet[done:mark.Start]), escape(hit.Snippet[mark.Start:mark.End]))
		done = mark.End
	}
	return template.HTML(out.String() + escape(hit.Snippet[done:]))
}
