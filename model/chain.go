package model

import "slices"

// Narrowed returns the Report of only some of its deletions, with their causes, queues and facts.
// Its ByHandle stays whole, so that chains can still be followed.
func (r *Report) Narrowed(keep func(*Deletion) bool) *Report {
	narrowed := *r
	narrowed.Deletions = slices.DeleteFunc(slices.Clone(r.Deletions), func(d *Deletion) bool { return !keep(d) })
	isCause := map[string]bool{}
	for _, link := range r.Chain(narrowed.Deletions...) {
		for _, hold := range link.Holds {
			for _, wait := range hold.Waits {
				if wait.Cause != nil {
					isCause[wait.Cause.ID] = true
				}
			}
		}
	}
	dropped := func(ref Ref) bool { return r.ByHandle[ref.Handle()] == nil || !keep(r.ByHandle[ref.Handle()]) }
	narrowed.Causes = slices.DeleteFunc(slices.Clone(r.Causes), func(c *Cause) bool { return !isCause[c.ID] })
	narrowed.Clusters = slices.DeleteFunc(slices.Clone(r.Clusters), func(c Cluster) bool { return dropped(c.Ref) })
	narrowed.Queues = slices.DeleteFunc(slices.Clone(r.Queues), func(q Queue) bool { return dropped(q.Cluster) })
	narrowed.Facts = slices.DeleteFunc(slices.Clone(r.Facts), func(f Fact) bool { return dropped(f.Ref) })
	return &narrowed
}

// Chain returns some deletions and all that they wait for, nearest first and each once.
func (r *Report) Chain(from ...*Deletion) []*Deletion {
	chain := slices.Clone(from)
	seen := map[Handle]bool{}
	for _, d := range from {
		seen[d.Ref.Handle()] = true
	}
	for i := 0; i < len(chain); i++ {
		for _, ref := range chain[i].WaitsFor {
			if next := r.ByHandle[ref.Handle()]; next != nil && !seen[ref.Handle()] {
				seen[ref.Handle()] = true
				chain = append(chain, next)
			}
		}
	}
	return chain
}

// IsGuessedToWait reports whether only the conventions of operators say that a deletion waits for another.
func (d *Deletion) IsGuessedToWait() bool {
	guesses := []Relation{IsDependent, RefersToIt, InItsInventory, NamedAsIt, LabelledAsIts, OfItsType}
	isGuess := func(wait Wait) bool { return wait.On != nil && slices.Contains(guesses, wait.Link.Relation) }
	return slices.ContainsFunc(d.Holds, func(hold ExplainedHold) bool { return slices.ContainsFunc(hold.Waits, isGuess) })
}

// Left counts the objects that have to go before the deletion can finish, later stages included.
func (r *Report) Left(d *Deletion) int {
	left := map[Handle]bool{}
	for _, link := range r.Chain(d)[1:] {
		left[link.Ref.Handle()] = true
	}
	for _, stage := range r.Queue(d.Ref).Stages {
		for _, ref := range stage.Refs {
			left[ref.Handle()] = true
		}
	}
	delete(left, d.Ref.Handle())
	return len(left)
}
