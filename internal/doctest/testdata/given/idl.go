package given

type VehicleState struct{ ID uint64 }
