package names

// A domain is something that a task may be about.
type domain struct {
	topic  string // names the run
	themes string // the first names of its pseudonyms
	// signs tell it, between commas; a plural counts too. A word with a second
	// everyday meaning, such as "token" or "job", tells nothing and is left out.
	signs string
}

var (
	creatures = `Goblin Wrangler Gremlin Whisperer Pirate Wizard Badger Ferret Alchemist Walrus Bandit Pigeon Druid Otter Yeti Wombat
		Kraken Possum Gnome Narwhal Raccoon Platypus Viking Sloth Gargoyle Penguin Hobbit Capybara Jester Mongoose Puffin Troll`

	unknown = domain{topic: "task", themes: "Quibble Waffle Kerfuffle Hunch Footnote Pickle Tangent Doodle Brouhaha Conundrum"}
)

var domains = []domain{
	{"cache", "Cache", "cache, caching, cached, redis, memcached, valkey, cdn, ttl, eviction, caché, кэш, кеш, 缓存, 快取, キャッシュ, 캐시"},
	{"database", "Deadlock Vacuum Rollback Shard Upsert",
		"database, postgres, postgresql, mysql, sqlite, mongodb, dynamodb, sql, nosql, sharding, orm, datenbank, base de datos, base de données, база данных, 数据库, データベース, 데이터베이스"},
	{"auth", "Password Cookie Captcha Passkey Logout",
		"auth, authentication, sso, saml, oauth, oidc, jwt, login, password, passkey, keycloak, cognito, authentifizierung, autenticación, authentification, 登录, 身份验证, 認証, ログイン"},
	{"security", "Honeypot Firewall Tinfoil Padlock Cipher",
		"security, vulnerability, vulnerabilities, encryption, xss, csrf, cve, pentest, malware, phishing, threat model, seguridad, sécurité, 漏洞, 加密, セキュリティ, 보안"},
	{"jobs", "Cron Backoff Retry Backlog Snooze",
		"background job, job queue, message queue, task queue, cron, webhook, retries, kafka, rabbitmq, sqs, celery, sidekiq, scheduler, 消息队列, 任务队列, ジョブ"},
	{"monorepo", "Monolith Trunk Lockfile Submodule Megarepo", "monorepo, polyrepo, multirepo, bazel, cross repo, repositories, trunk based, 单仓库, モノレポ"},
	{"git", "Rebase Squash Stash Blame Reflog", "git, rebase, merge conflict, gitflow, branching strategy, cherry pick"},
	{"review", "Nitpick Diff Typo Bikeshed Lint", "review, pull request, safe to merge, diff, 代码审查, レビュー"},
	{"rewrite", "Spaghetti Monolith Fossil Cobweb Strangler",
		"rewrite, refactor, refactoring, legacy, technical debt, tech debt, reescribir, réécrire, 重写, 重构, 技术债, リファクタリング"},
	{"architecture", "Blueprint Monolith Whiteboard Hexagon Scaffold",
		"architecture, microservice, monolith, event sourcing, cqrs, architektur, arquitectura, архитектура, 架构, 微服务, 单体, アーキテクチャ, マイクロサービス"},
	{"deploy", "Canary Yaml Pager Rollout Container",
		"deploy, deployment, kubernetes, k8s, docker, terraform, serverless, hosting, aws, devops, ci, despliegue, déploiement, 部署, デプロイ, 배포"},
	{"monitoring", "Pager Dashboard Uptime Klaxon Postmortem", "monitoring, observability, logging, alerting, outage, on call, prometheus, grafana, opentelemetry, 监控, 監視"},
	{"api", "Endpoint Payload Teapot Handshake Header", "api, graphql, grpc, openapi, endpoint, websocket, rate limit, rate limiter, rate limiting, pagination, 接口"},
	{"frontend", "Pixel Flexbox Spinner Popup Tooltip", "frontend, front end, css, vue, svelte, angular, next js, tailwind, website, ui, ux, 前端, フロントエンド"},
	{"mobile", "Swipe Notch Battery Emoji Thumb", "mobile app, android, ios, flutter, react native, swiftui, app store, 移动端"},
	{"testing", "Flaky Mock Fixture Fuzz Assert", "testing, unit test, integration test, test suite, test coverage, flaky, tdd, pytest, 测试, テスト"},
	{"debugging", "Heisenbug Segfault Breakpoint Duckling Traceback", "debugging, debug, bug, segfault, stack trace, memory leak, race condition, deadlock, 调试, バグ"},
	{"performance", "Turbo Bottleneck Stopwatch Molasses Flamegraph", "latency, throughput, profiling, benchmark, bottleneck, p99, 性能, パフォーマンス"},
	{"network", "Packet Ping Subnet Socket Latency", "dns, tcp, vpn, router, wifi, ipv6, load balancer, subnet, 网络, ネットワーク"},
	{"storage", "Backup Bucket Floppy Tarball Inode", "backup, object storage, s3, filesystem, file system, zfs, 备份, バックアップ"},
	{"analytics", "Outlier Histogram Pivot Funnel Median", "analytics, data warehouse, etl, statistics, a b test, dataset, spreadsheet, 数据分析, 统计"},
	{"ai", "Tensor Gradient Overfit Epoch Neuron", "llm, machine learning, neural network, embedding, fine tuning, chatbot, language model, 机器学习, 大模型, 機械学習"},
	{"billing", "Invoice Refund Penny Ledger Coupon", "billing, payment, invoice, refund, checkout, subscription, pricing, zahlung, paiement, 支付, 退款, 決済"},
	{"business", "Pivot Runway Unicorn Synergy Slideshow", "startup, runway, fundraising, investor, marketing, cofounder, business plan, go to market, 创业, 融资, 起業"},
	{"career", "Payday Cubicle Watercooler Necktie Handshake", "career, hiring, hire, salary, job offer, job interview, remote work, four day week, karriere, gehalt, 招聘, 跳槽, 転職"},
	{"money", "Piggybank Dividend Nickel Bullion Mattress",
		"mortgage, investing, savings, retirement, pension, index fund, tax, taxes, loan, inflation, hypothek, hipoteca, ипотека, 理财, 房贷, 投資"},
	{"law", "Loophole Gavel Fineprint Alibi Wig", "legal, lawsuit, lawyer, license, licence, gdpr, copyright, patent, 法律, 合同"},
	{"health", "Vitamin Bandage Treadmill Broccoli Placebo", "medical, diet, workout, symptom, nutrition, insomnia, marathon, gesundheit, salud, santé, 减肥, 健康"},
	{"food", "Noodle Crouton Dumpling Gravy Spatula",
		"food, cooking, cook, baking, recipe, dinner, lunch, pizza, sourdough, coffee, restaurant, rezept, receta, recette, 做饭, 晚饭, 料理"},
	{"travel", "Jetlag Suitcase Layover Postcard Hammock", "travel, vacation, itinerary, hotel, sightseeing, urlaub, reise, viaje, vacances, 旅行, 旅游, 여행"},
	{"home", "Doorknob Sofa Gutter Wallpaper Attic", "apartment, renovation, heat pump, landlord, furniture, plumbing, wohnung, wärmepumpe, 装修, 买房"},
	{"garden", "Compost Turnip Trowel Mulch Radish", "garden, gardening, compost, lawn, houseplant, garten, jardín, jardin, 园艺"},
	{"pets", "Kibble Whisker Zoomies Furball Squeaky", "pet, dog, puppy, kitten, hund, katze, perro, gato, 宠物, ペット"},
	{"writing", "Comma Inkblot Cliffhanger Thesaurus Typo", "essay, manuscript, screenplay, poem, blog post, documentation, grammar, 写作, 小説"},
	{"education", "Chalk Homework Flashcard Recess Diploma", "education, school, university, curriculum, homework, exam, phd, schule, escuela, école, 教育, 考试"},
	{"math", "Lemma Abacus Fraction Infinity Modulo", "math, mathematics, theorem, probability, equation, prime number, integer, 数学, 概率"},
	{"science", "Beaker Quark Bunsen Petri Comet", "science, physics, chemistry, biology, astronomy, climate, 物理学, 化学"},
	{"games", "Respawn Joystick Loot Meeple Dice", "game, gameplay, godot, chess, multiplayer, 游戏, ゲーム"},
	{"music", "Kazoo Banjo Tempo Encore Tuba", "music, guitar, piano, song, album, musik, música, musique, 音乐, 音楽"},
	// A language is more often a task's setting than its subject, so the last domain counts only when no other does.
	{"code", "Semicolon Bracket Lambda Syntax Pointer",
		"programming, python, golang, typescript, javascript, java, kotlin, compiler, regex, algorithm, tabs or spaces, tabs vs spaces, 编程, プログラミング"},
}
