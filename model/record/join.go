package record

import "encoding/json"

// Join makes one object of parts that were each cut from it. Lists are joined item by item,
// since two rules may read different fields of the same items.
func Join(parts []json.RawMessage) (json.RawMessage, error) {
	var whole any
	for _, part := range parts {
		var tree Tree
		if err := json.Unmarshal(part, &tree); err != nil {
			return nil, err
		}
		whole = join(whole, tree)
	}
	return json.Marshal(whole)
}

func join(into, part any) any {
	switch part := part.(type) {
	case nil:
		return into
	case Tree:
		tree, isTree := into.(Tree)
		if !isTree {
			tree = Tree{}
		}
		for key, value := range part {
			if value != nil {
				tree[key] = join(tree[key], value)
			}
		}
		return tree
	case []any:
		items, _ := into.([]any)
		if len(items) != len(part) {
			items = make([]any, len(part))
		}
		for i, item := range part {
			items[i] = join(items[i], item)
		}
		return items
	}
	return part
}
