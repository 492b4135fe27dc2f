package main

import "testing"

func TestReplyOverHTTPOpensAResolvedNote(t *testing.T) {
	u := newUser(t)
	u.write("notes/limits.md", "The **maximum** is a[0] < b.\n")
	id := result[reviewed](u, "", "review", "add", "limits", "Why?", "--quote", "maximum is a[0] < b").ID
	result[reviewed](u, "", "review", "resolve", id)
	s := u.serve()
	s.expect("POST /api/notes", `{"op":"reply","text":"Not *yet*.","id":"`+id+`"}`, 200, `"status":"open"`)
	s.expect("GET /api/notes/context?document=limits", "", 200, "```\nmaximum** is a[0] < b\n```", "```\nNot *yet*.\n```")
}

func TestOperatorPlansOverHTTP(t *testing.T) {
	u := newUser(t)
	u.write("../shop/kept", "")
	drawing := `{"title":"Shop","root":"` + u.home + `/shop","boxes":[{"id":"a","label":"A"}]}`
	id := result[struct {
		ID string `json:"canvas_id"`
	}](u, "", "tool", "canvas_draw", drawing).ID
	u.write("../shop/stray", "text")
	s, edit, page := u.serve(), "POST /api/canvas/"+id, "GET /canvas/"+id+"?box=docs"
	s.expect(edit, `{"op":"add","text":"Docs","files":["docs"],"after":["a"]}`, 200, `"id":"docs"`)
	s.expect(edit, `{"op":"adopt","box":"drift-1","into":"docs"}`, 200, "now owns stray")
	s.expect(page, "", 200, "Take back the adoption of drift-1", "Mark done")
	s.expect(edit, `{"op":"unadopt","box":"drift-1"}`, 200)
	s.expect(edit, `{"op":"done","box":"docs"}`, 200)
	s.expect(page, "", 200, "tile is-drift", "1 of 2 done")
	s.expect("GET /api/canvas/"+id+"/log", "", 200, `"by":"operator","text":"Box docs is done"`)
	s.expect("GET /api/canvas/"+id+"/diff?box=docs", "", 400, "nothing to compare with")
	s.expect(page+"&view=diff", "", 200, "nothing to compare with", "1 of 2 done")
}
