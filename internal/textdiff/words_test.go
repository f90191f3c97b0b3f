package textdiff

import "testing"

func TestWords(t *testing.T) {
	for _, c := range [][3]string{
		{"Wait 1,500 seconds, then retry.", "Wait 1,800 seconds, then retry twice.", "Wait [1,500|1,800] seconds, then retry[| twice]."},
		{"use a cache today", "add a queue today", "[use a cache|add a queue] today"},
		{"今年度はサーバーを更新する。", "今年度はデータベースを更新する。", "今年度は[サーバー|データベース]を更新する。"},
		{"先迁移数据库再升级", "先备份数据库再升级", "先[迁移|备份]数据库再升级"},
		{"", "new", "[|new]"},
	} {
		got := ""
		for _, p := range Words(c[0], c[1]) {
			if got += p.Same; p.Same == "" {
				got += "[" + p.Removed + "|" + p.Added + "]"
			}
		}
		if got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}
