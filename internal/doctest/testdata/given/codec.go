package given

type (
	Status   struct{ Ready bool }
	Pose     struct{ X, Y float64 }
	Monster  struct{}
	MonsterT struct{}
)

func GetRootAsMonster([]byte, uint32) *Monster { return nil }
func (*Monster) UnPackTo(*MonsterT)            {}

var (
	status    Status
	pose      Pose
	poses     *codec.Codec[Pose]
	transport interface{ Borrow(int) ([]byte, error) }
)
