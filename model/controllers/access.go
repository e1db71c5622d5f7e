package controllers

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// lostAccess returns the cause for a controller that runs and cannot write, if that is so. One that uses
// the default account or a kubeconfig may have credentials that RBAC here does not show.
func lostAccess(v model.View, c candidate, held *model.Type, allowed rights.Holders) (model.Cause, bool) {
	body, known := workloadShape.Of(v, c.workload)
	account := body.account(c.workload)
	if !known || !allowed.Complete || account.Name == defaultAccount || body.usesKubeconfig() {
		return model.Cause{}, false
	}
	cause := model.Cause{
		Subject:    c.workload.Ref(),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.Access{Account: account.Ref(), Resource: held.Name()}},
		Fixes:      []model.Fix{model.Advice(model.FixRestore, model.LookAtManifest, c.workload.Ref())},
	}
	for _, match := range c.matches {
		cause.Evidence = append(cause.Evidence, match)
	}
	if _, presence := v.Get(account.Ref().Key()); presence == model.Absent {
		cause.Reason = model.AccountMissing
	} else if allowed.Of(account) == rights.None {
		cause.Reason = model.RightsMissing
	}
	return cause, cause.Reason != ""
}

// alsoLacks returns what a controller that is down would still lack once it was started. allowed may be empty.
func alsoLacks(v model.View, workload *model.Object, held *model.Type, allowed rights.Holders) []model.Evidence {
	body, known := workloadShape.Of(v, workload)
	account := body.account(workload)
	if !known || account.Name == defaultAccount || v.Partial() || !v.Origin().Has(model.FacetRights) {
		return nil
	}
	switch {
	case read.KnownAbsent(v, account.Ref().Key()):
		return []model.Evidence{evidence.AlsoLacks{Account: account.Ref()}}
	case allowed.Complete && allowed.Of(account) == rights.None && !body.usesKubeconfig():
		return []model.Evidence{evidence.AlsoLacks{Account: account.Ref(), Resource: held.Name()}}
	}
	return nil
}
