package xtypes

// UncheckedObjects describes a type that need not be valid, as a hostile peer might.
func UncheckedObjects(t *Type) (id []byte, objects []TypeObject) {
	s := newCatalog(t, nil, NoDialect).identify(Complete)
	for _, t := range s.types {
		objects = append(objects, TypeObject{s.identifier(t), s.objects[t]})
	}
	return s.identifier(t), objects
}
