package review

// ClipIDs returns the ids of the citations or the timeline's entries, in order; kind is AtCite or AtEntry.
func (c *Content) ClipIDs(kind string) (ids []string) {
	for _, o := range c.objects {
		if (kind == AtCite && o.under == "citations") || (kind == AtEntry && o.under == "timeline") {
			ids = append(ids, o.id)
		}
	}
	return ids
}
