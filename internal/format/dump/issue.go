package dump

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// post is what an issue and a comment have in common. The first of each pair of keys is that of
// `gh issue list --json`, and the second that of GitHub's REST API.
type post struct {
	Body      string  `json:"body"`
	Author    account `json:"author"`
	User      account `json:"user"`
	CreatedAt string  `json:"createdAt"`
	Created   string  `json:"created_at"`
	URL       string  `json:"url"`
	Page      string  `json:"html_url"`
}

type account struct {
	Login string `json:"login"`
}

func (p post) login() string   { return cmp.Or(p.Author.Login, p.User.Login) }
func (p post) date() string    { return plain.Head(cmp.Or(p.CreatedAt, p.Created), len(time.DateOnly)) }
func (p post) address() string { return cmp.Or(p.Page, p.URL) }

type issue struct {
	post
	Number json.Number `json:"number"`
	Title  string      `json:"title"`
	State  string      `json:"state"`
	Labels []struct {
		Name string `json:"name"`
	} `json:"labels"`
	// Comments is a list of posts, or only their count.
	Comments json.RawMessage `json:"comments"`
}

var issueKeys = []string{
	"number", "title", "body", "state", "labels", "comments", "author", "user", "createdAt", "created_at", "url",
	"html_url", "id", // an issue's own id means nothing to a reader
}

// decodeIssue returns the note for a GitHub issue, if that is what a record's keys say it is.
func decodeIssue(data []byte, keys map[string]json.RawMessage) (r Record, isIssue bool) {
	has := func(key string) bool { return keys[key] != nil }
	var i issue
	likeNote := slices.ContainsFunc([]string{"files", "summary", "date", "tags", "area", "status"}, has)
	likeIssue := has("title") && slices.ContainsFunc([]string{"number", "comments", "labels", "createdAt"}, has)
	if likeNote || !likeIssue || jsonio.Decode(data, &i) != nil {
		return r, false
	}
	r = Record{
		Title: i.Title, Summary: i.Title, Date: i.date(), Body: i.Body, Issue: i.Number.String(),
		Extra: map[string]string{
			"upstream": i.address(), "issue": i.Number.String(), "issue_state": strings.ToLower(i.State),
			"author": i.login(),
		},
		Unread: unread(keys, issueKeys),
	}
	maps.DeleteFunc(r.Extra, func(_, value string) bool { return value == "" })
	for _, label := range i.Labels {
		r.Tags = append(r.Tags, label.Name)
	}
	var comments []post
	if json.Unmarshal(i.Comments, &comments) != nil && string(i.Comments) != "0" {
		r.Unread = append(r.Unread, "the comments, which the file lacks; "+
			"`gh issue list --json number,title,body,comments,url,createdAt,labels` gives them")
	}
	for _, comment := range comments {
		heading := plain.Facts("Comment", comment.login(), comment.date())
		r.Body += fmt.Sprintf("\n\n## %s\n\n%s", heading, strings.TrimSpace(comment.Body+"\n\n"+comment.address()))
	}
	return r, true
}

// unread names the keys that hold something and are not among the known ones.
func unread(keys map[string]json.RawMessage, known []string) (names []string) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		isKnown := slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
		if !isKnown && !slices.Contains([]string{"null", `""`, "[]", "{}"}, string(keys[key])) {
			names = append(names, fmt.Sprintf("the key %q, for which a note has no field", plain.Shorten(key, 60)))
		}
	}
	return names
}
