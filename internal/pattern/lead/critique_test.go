package lead

import "testing"

func TestWhichShipItIsDoubtful(t *testing.T) {
	const fields = "\nSTRONGEST OBJECTION: It is untested.\nPROBLEMS: None.\nALTERNATIVE: None."
	for reply, want := range map[string]bool{
		"SHIP IT" + fields: false, "**SHIP IT**" + fields: false, "VERDICT: SHIP IT": false, "RETHINK, and how" + fields: false, "It leaks.": false,
		"SHIP IT, once the leak is fixed" + fields: true, "SHIP IT\nRETHINK" + fields: true, "I would not.\nSHIP IT" + fields: true,
		"❌ VERDICT: SHIP IT": true, "❌ SHIP IT": true, "SHIP IT" + fields + "\nBLOCKER: it leaks": true,
	} {
		reply += "\n" + endOfCritique
		keyword, _ := verdict(reply)
		if passes := keyword == shipIt && len(doubts(reply)) == 0; want && passes || !want && len(doubts(reply)) > 0 {
			t.Errorf("%q reads as %s, with the doubts %v", reply, keyword, doubts(reply))
		}
	}
}
