package read

import "github.com/limbo/limbo/model"

// Alone returns a View that knows of no member, for a rule that has to stay on its own cluster.
func Alone(v model.View) model.View { return &alone{v} }

type alone struct{ model.View }

func (a *alone) Origin() model.Origin {
	origin := a.View.Origin()
	origin.Routes = model.Routes{}
	return origin
}

func (a *alone) At(string) model.View  { return a }
func (*alone) NoteMember(model.Member) {}
func (*alone) Members() []model.Member { return nil }
