package workspace

// Keeper is that of Stores.
func (ws *Workspace) Keeper() (*Workspace, error) { return ws.Stores().Keeper() }

// MainCheckout is that of Stores.
func (ws *Workspace) MainCheckout() *Workspace { return ws.Stores().MainCheckout() }

// SearchesFailures is that of Stores.
func (ws *Workspace) SearchesFailures() bool { return ws.Stores().SearchesFailures() }

// Joined is that of Stores.
func (ws *Workspace) Joined() *Workspace { return ws.Stores().Joined() }

// JoinedInclude is that of Stores.
func (ws *Workspace) JoinedInclude() []string { return ws.Stores().JoinedInclude() }

// Holder is that of Stores.
func (ws *Workspace) Holder(store string) *Workspace { return ws.Stores().Holder(store) }

// ReachUser is Joined, if Stores shows it.
func (ws *Workspace) ReachUser() *Workspace {
	if !ws.Stores().ShowsJoined() {
		return nil
	}
	return ws.Joined()
}
