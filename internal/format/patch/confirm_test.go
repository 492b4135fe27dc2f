package patch

import (
	"strings"
	"testing"
)

func TestSignElsewhereDoesNotStandInForThePatch(t *testing.T) {
	const (
		services = "services:\n  web:\n    image: web\n    debug: true\n  db:\n    image: db\n"
		long     = "    command: serve --listen everywhere --retries several --verbose\n"
		program  = "int open() {\n  lock();\n  read_all();\n  unlock();\n}\n\nint close() {\n  flush();\n}\n"
	)
	with := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	restart, early := with(services, "true\n", "true\n    restart: always\n"), with(program, "  read_all", "  return nothing_to_do;\n  read_all")
	for _, c := range []struct {
		name, before, after, later string
		want                       Status
	}{
		{"an added line", services, restart, services + "    restart: always\n", Missing},
		{"a changed line", services, with(services, "true", "false"), with(services, "true", "yes") + "    debug: false\n", Unknown},
		{"a return", program, early, program + "\nint stat() {\n  return nothing_to_do;\n}\n", Missing},
		{"the last line", program, program + "int retry_count;\n", "int retry_count;\n" + program, Missing},
		{"a long last line", services, services + long, long + "a:\nb:\nc:\nd:\ne:\nf:\n" + services, Missing},
		{"kept, beside one neighbour", services, with(services, "  db:", long+"  db:"),
			with(services, "  db:\n    image: db\n", "a:\nb:\nc:\nd:\ne:\nf:\ng:\n"+long+"  db:\n"), OK},
		{"a return, its function rewritten", program, early, "int reopen() {\n  load();\n}\n\nint stat() {\n  return nothing_to_do;\n}\n", Unknown},
		{"a setting, its section gone", services, restart, "jobs:\n  backup:\n    restart: always\n", Unknown},
		{"a conflict", program, early, with(early, "  return nothing_to_do;\n", "<<<<<<< ours\n  wait();\n=======\n  return nothing_to_do;\n>>>>>>> stash\n"), Unknown},
		{"kept, and elsewhere too", services, restart, restart + "    restart: always\n", OK},
		{"kept, among new lines", program, early, with(early, "lock();\n  return", "lock();\n  a();\n  b();\n  c();\n  d();\n  e();\n  f();\n  g();\n  return"), OK},
		{"kept, with new neighbours", program, early, with(early, "lock", "take", "read_all", "read"), OK},
		{"kept, with a conflict elsewhere", program, early, with(early, "  flush();\n", "<<<<<<< ours\n=======\n  flush();\n>>>>>>> stash\n"), OK},
	} {
		t.Run(c.name, func(t *testing.T) {
			data := gitDiff(t, t.TempDir(), c.before, c.after)
			if got := confirmed(t, data, c.after, c.later); got.Status != c.want {
				t.Errorf("%+v", got)
			}
		})
	}
}

// confirmed registers a diff on one text, and gives its verdict on another.
func confirmed(t *testing.T, data []byte, registered, now string) Verdict {
	checks, err := derive(data, one(registered))
	if err != nil {
		t.Fatal(err)
	}
	diff, _ := ParseDiff(data)
	return diff.Confirm(one(now), checks.Judge(one(now)))
}
