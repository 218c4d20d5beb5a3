# Databases and queues. `sql`, `redis` and `mongo` stand for the statements that a client is given,
# in its arguments, through a pipe or here-document, or typed at its prompt.

confirm:
  # SQL
  - command: sql
    args: '-- drop (database|schema)$|^DROP (KEYSPACE|OWNED) '
    label: drop database
    advice: Dump it first, and check which server this is.
    examples:
      match: ['psql -c "drop database shop"', 'mysql -pphrase -e "DROP SCHEMA shop"']
      no_match: ['psql -c "select ''drop database shop''"']
  - command: sql
    args: '-- drop (table|column)$|^(CREATE OR )?REPLACE TABLE |^ALTER TABLE .* DROP PARTITION'
    label: drop table or column
    advice: Dump the table first, or rename it and drop it later.
    examples:
      match: ['sqlite3 shop.db "drop table a"', 'psql -c "alter table a drop column b"']
      no_match: ['psql -c "alter table a add column b int"', 'sqlite3 :memory: "drop table a"']
  - command: sql
    args: '-- (truncate table|delete all rows)$|^MATCH .*\bDELETE '
    label: delete all rows
    advice: Dump the table first, or add a WHERE clause.
    examples:
      match: ['echo "truncate orders" | psql', 'mysql -e "delete from a where 1=1"']
      no_match: ['psql -c "delete from a where id = 3"']
  - command: sql
    args: '-- update all rows$'
    label: update all rows
    advice: Add a WHERE clause, and count its rows with SELECT first.
    examples: {match: ['psql -c "update a set b = 0"'], no_match: ['psql -c "update a set b = 0 where id = 3"']}
  - command: sql
    args: '^((WITH |EXPLAIN \(?\s?ANALYZE).*)?\bDELETE( |$)|^ALTER TABLE \S+ DELETE '
    unless: '^DELETE FROM \S+ WHERE (\S+\.)?ID ?= ?[^\s(]+$'
    label: delete rows
    advice: Count the rows with SELECT and the same WHERE clause first.
    examples: {match: ['psql -c "delete from a where age > 3"'], no_match: ['psql -c "explain delete from a where b"', 'psql -c "delete from a where id = 3"']}
  - command: sql
    args: '^UPDATE '
    unless: ' WHERE (\S*[._]|USER|UU|GU|ROW)?(ID|KEY|NAME|EMAIL|SLUG) ?= ?\S+$'
    label: update rows
    advice: Count the rows with SELECT and the same WHERE clause first.
    examples:
      match: ['psql -c "update a set b = 0 where age > 3"']
      no_match: ['psql -c "update a set b = 0 where id = 3"', 'psql -c "select * from a for update"']
  - command: sql
    args: '-- drop object$|^(DROP|REVOKE) |^ALTER TABLE .* DROP CONSTRAINT'
    label: drop database object
    advice: Save its definition first.
    examples: {match: ['psql -c "drop role app"'], no_match: ['psql -c "create index on a (b)"']}
  - command: sql
    args: '^\.?RESTORE (DATABASE|TABLE|\S+$)'
    label: restore over database
    advice: Restore into a new database, or dump this one first.
    examples: {match: ['sqlite3 shop.db ".restore old.db"'], no_match: ['sqlcmd -Q "restore headeronly from disk = a"']}
  - command: sql
    args: '^(SHUTDOWN|KILL|RESET (MASTER|REPLICA|SLAVE|BINARY)|PURGE)\b|\bPG_(TERMINATE_BACKEND|DROP_REPLICATION_SLOT)\b'
    label: disrupt database server
    advice: Check who is connected, and which server this is.
    examples: {match: ['mysql -e "reset master"'], no_match: ['mysql -e "show processlist"']}
  - command: sql
    args: |-
      (?x) ^(\\IR?|SOURCE|\.READ)\s(.*[/\s'"(])?
      ( ([\dV_-]*|(DB|DATABASE|SCHEMA)[_-]|SQL) (FLUSH|DROP|RESET|TRUNCATE|WIPE|PURGE|TEARDOWN|RESTORE|DELETE)(DB|ALL)?[^A-Z]
      | (\S*[_.-]|MYSQL)?(DUMP|BACKUP)S?([/\s]|[^A-Z]*(SQL|DUMP|BAK)) )
    label: run destructive SQL file
    advice: Read the file first; a dump replaces what the database holds.
    examples:
      match: ['mysql shop < backups/monday.sql', 'psql -f drop_all.sql', 'mysqldump shop | mysql shop2', 'zcat dump.sql.gz | psql']
      no_match: ['psql -f backup_sizes.sql', 'psql < update.sql', 'sqlite3 shop.db .dump']

  # Servers' own tools
  - command: [dropdb, pg_dropcluster, pg_resetwal]
    label: drop database
    advice: Dump it first, and check which server this is.
    examples: {match: ['dropdb -h db1 shop'], no_match: ['dropdb --help', 'createdb shop']}
  - command: gel
    args: '^(branch|database|instance) (wipe|drop|destroy)( |$)'
    label: drop database
    advice: Dump it first.
    examples: {match: ['gel branch wipe main'], no_match: ['gel branch list']}
  - command: mysqladmin
    args: '(^| )drop( |$)'
    label: drop database
    advice: Dump it first, and check which server this is.
    examples: {match: ['mysqladmin -u root -f drop shop'], no_match: ['mysqladmin status']}
  - command: dropuser
    label: drop database object
    advice: Check what the role owns first.
    examples: {match: ['dropuser app'], no_match: ['createuser app']}
  - command: [mysqladmin, pg_ctl, pg_ctlcluster, nodetool]
    args: '(^| )(shutdown|stop|kill|decommission|removenode|assassinate|drain)( |$)'
    label: disrupt database server
    advice: Check who is connected, and which server this is.
    examples: {match: ['pg_ctl -D data stop -m immediate'], no_match: ['pg_ctl status']}
  - command: pg_restore
    args: '(^| )(--clean|-[CvO1exas]*c[CvO1exasd]*)( |$)'
    label: restore over database
    advice: Restore into a new database, or dump this one first.
    examples: {match: ['pg_restore -c -d shop a.dump'], no_match: ['pg_restore -Fc -d scratch a.dump', 'pg_restore --list a.dump']}
  - command: [mongorestore, mongoimport, mysqlimport, myloader, neo4j-admin, dbt]
    args: '(^| )--(drop|delete|overwrite-(destination|tables)\S*|full-refresh)( |$)'
    label: replace database contents
    advice: Load into a new database, or dump this one first.
    examples: {match: ['mongoimport --drop a.json'], no_match: ['mongoimport -d shop -c users a.json']}

  # Redis
  - command: redis
    args: '^(FLUSHALL|FLUSHDB|SWAPDB)\b|^EVAL .*(?i:flush(all|db))'
    label: flush Redis
    advice: Check the host and the database number, and delete by key instead.
    examples: {match: ['redis-cli -n 1 flushall', 'echo FLUSHDB | valkey-cli'], no_match: ['redis-cli get flushall']}
  - command: redis
    args: '^(DEL|UNLINK|XTRIM|FT\.DROPINDEX)\b|^EVAL .*(?i:\b(del|unlink)\b)'
    label: delete Redis keys
    advice: List the keys with --scan --pattern first.
    examples: {match: ['redis-cli del jobs'], no_match: ['redis-cli ttl del']}
  - command: redis
    args: '(?i)^(SHUTDOWN|REPLICAOF|SLAVEOF|FAILOVER|DEBUG (SEGFAULT|RELOAD|SLEEP|RESTART)|CONFIG SET|CLIENT KILL|ACL DELUSER|CLUSTER (RESET|FORGET|FLUSHSLOTS))\b'
    label: disrupt database server
    advice: Check who is connected, and which server this is.
    examples: {match: ['redis-cli shutdown nosave'], no_match: ['redis-cli config get maxmemory']}

  # MongoDB
  - command: mongo
    args: '\.drop(Database|Indexes|Index|User|AllUsers|Role)?\(|\{drop(Database)?:|\.shutdownServer\('
    label: drop MongoDB data
    advice: Run mongodump first, and check which server this is.
    examples:
      match: ['mongosh shop --eval "db.dropDatabase()"', 'mongo --eval ''db["a"].drop ()''']
      no_match: ['mongosh --eval ''db.log.find({text: ".drop()"})''']
  - command: mongo
    args: '\.(deleteMany|remove|updateMany)\(|\.update\(\{\}|\{(delete|deleteMany|updateMany):'
    label: change many MongoDB documents
    advice: Count them with countDocuments and the same filter first.
    examples: {match: ['mongosh --eval "db.a.deleteMany({b: 1})"'], no_match: ['mongosh --eval "db.a.find()"']}

  # Search and queues
  - command: [curl, http]
    args: '/_delete_by_query|(?i:delete)\b.*:(9200|5984|6333|7700|8983)/|:(9200|5984|6333|7700|8983)/.*(X ?|request )DELETE\b'
    unless: '/_search'
    label: delete index or collection
    advice: Take a snapshot first, and list the indices with _cat/indices.
    examples:
      match: ['curl -XDELETE localhost:9200/logs', 'curl -d @q.json es1/logs/_delete_by_query']
      no_match: ['curl localhost:9200/_cat/indices']
  - command: 'kafka-*'
    args: '(^| )--(delete|delete-offsets|execute|offset-json-file)( |$)'
    label: delete or reset queue
    advice: Describe the topic or group first; its messages do not come back.
    examples: {match: ['kafka-topics.sh --delete --topic orders'], no_match: ['kafka-topics --list']}
  - command: [rabbitmqctl, rabbitmqadmin, rpk, nats, pulsar-admin, kafkactl, celery]
    args: '(^| )((force_)?reset|stop(_app)?|(delete|purge)(_[a-z]+)?|(stream|kv|consumer) (rm|del)|trim-prefix)( |$)'
    label: delete or reset queue
    advice: See how many messages wait first; they do not come back.
    examples:
      match: ['rabbitmqctl purge_queue jobs', 'rpk topic delete orders', 'celery -A app purge -f']
      no_match: ['rabbitmqctl list_queues']
  - command: [influx, nodetool, cbt]
    args: '^((bucket|org) )?(delete|deletetable|deleteallrows|clearsnapshot)( |$)'
    label: delete rows
    advice: Back the data up first.
    examples: {match: ['influx bucket delete -n metrics'], no_match: ['influx bucket list']}

  # Frameworks
  - command: [rails, rake, hanami]
    args: '(^| )db[: ](drop|reset|purge|truncate_all|seed:replant|migrate:reset|(schema|structure):load|setup)(:\S+)?( |$)'
    unless: '\bRAILS_ENV=test\b|(^| )(-[TDWP]|--tasks|--describe)( |$)'
    label: reset database
    advice: Check which database the environment names; db:migrate keeps the data.
    examples: {match: ['bundle exec rails db:schema:load'], no_match: ['rails db:migrate', 'rake -T db:drop', 'RAILS_ENV=test rails db:reset']}
  - command: manage.py
    args: '^(flush|reset_db|reset_schema|drop_test_database)( |$)|^migrate (.* )?zero( |$)'
    label: reset database
    advice: Check which database the settings name, and run dumpdata first.
    examples: {match: ['./manage.py flush', 'python -m django migrate shop zero'], no_match: ['python manage.py migrate']}
  - command: [prisma, supabase, drizzle-kit]
    args: '^(migrate|db) reset( |$)|^(db )?push .*--(force-reset|accept-data-loss|force)( |$)'
    label: reset database
    advice: Check which database DATABASE_URL names; a new migration keeps the data.
    examples:
      match: ['npx prisma db push --force-reset', 'supabase db reset --linked', 'yarn prisma migrate reset']
      no_match: ['npx prisma migrate dev', 'npx prisma generate']
  - command: [artisan, console, symfony, ace, sequelize, typeorm, 'typeorm-ts-node-*', mikro-orm, mix, drush, doctrine, payload]
    args: |-
      (?x) (^|\s) ( migrat(e|ion):(fresh|refresh|reset) | db:(wipe|drop|truncate|migrate:undo:all|seed:undo:all)
      | schema:(drop|fresh) | (doctrine|orm):(database|schema|schema-tool):drop | d:[ds]:d
      | doctrine:fixtures:load | ecto\.(drop|reset) | sql[:-]drop | site[:-]install ) (\s|,|$)
    unless: ' --append( |$)|^help '
    label: reset database
    advice: Check which database the environment names; a plain migration keeps the data.
    examples:
      match: ['php artisan db:wipe', 'php bin/console doctrine:database:drop --force', 'mix ecto.reset']
      no_match: ['php artisan migrate:status', 'mix ecto.migrate']
  - command: [flyway, liquibase, dbmate, goose, migrate, sqlx, diesel, dotnet, dotnet-ef, wp, atlas, db-migrate, sea-orm-cli, airflow, flask, meteor, encore]
    args: '^(-\S+ )*clean( |$)|(^| )(drop-?[aA]ll|(database|db|schema|site) (drop|reset|clean|empty)|migrate (fresh|refresh|reset)|database update 0)( |$)|(^| )(drop|reset)( -\S+)*$'
    unless: '^(test|run|build|new|add)( |$)|(^| )(create|add|generate|new) |^clean( .*\.(sln|csproj)| -c| --conf|$)'
    label: reset database
    advice: Check which database the configuration names, and dump it first.
    examples: {match: ['dotnet ef database drop -f', 'sqlx database reset -y'], no_match: ['dotnet clean', 'sqlx migrate run']}
  - command: [flyway, mvn, gradle]
    args: '(^| |:)(flyway:clean|flywayClean|liquibase:dropAll|dropAll)( |$)'
    label: reset database
    advice: Check which database the configuration names, and dump it first.
    examples: {match: ['./gradlew flywayClean'], no_match: ['mvn clean flyway:info']}
  - command: flyway
    args: '(^| )clean( |$)'
    label: reset database
    advice: Check which database the configuration names, and dump it first.
    examples: {match: ['flyway -url=jdbc:h2:shop clean'], no_match: ['flyway info']}
  - command: [make, just, task, npm, pnpm, yarn, bun, composer]
    args: '(^| )((db|database|prisma|migrate)[:_-](reset|drop|wipe|nuke|fresh)|(reset|drop|wipe)[:_-]?(db|database))( |$)'
    unless: '^(test|t|i|install|add|remove|uninstall|view|info|ls|list|why|search|help) '
    label: reset database
    advice: Read the script first, and check which database it names.
    examples: {match: ['npm run db:reset', 'make drop-db'], no_match: ['npm run db:migrate']}
  - command: [rails, rake, artisan, ace, alembic, flask, knex, sequelize, typeorm, 'typeorm-ts-node-*', mikro-orm, mix, console, medusa]
    args: '(^| )(db:rollback|db:migrate:(down|redo|undo)|migrat(e|ion):(rollback|revert|down)|downgrade|ecto\.rollback|migrations:migrate (first|prev|0))( |$)|^db:migrate VERSION=0$'
    unless: '^(help|revision|test|generate|make:\S+) '
    label: roll back migration
    advice: Going down drops the tables and columns that the migration added.
    examples:
      match: ['alembic -c a.ini downgrade -1', 'npx knex migrate:rollback --all']
      no_match: ['alembic upgrade head', 'alembic downgrade b:a --sql']
  - command: [flyway, liquibase, dbmate, goose, migrate, sqlx, diesel, db-migrate, node-pg-migrate, aerich, yoyo, phinx, sqitch, sea-orm-cli]
    args: '(^| )(down(-to|grade)?|undo|redo|revert|rollback(-?[cC]ount|-to-date|ToDate)?)( |$)'
    unless: '(^| )(create|add|generate|new) '
    label: roll back migration
    advice: Going down drops the tables and columns that the migration added.
    examples: {match: ['migrate -path db -database "$URL" down -all'], no_match: ['goose status']}
  - command: [rails, manage.py, artisan]
    args: '^(runner|r|shell|shell_plus|tinker) .*(\.(delete_all|destroy_all|update_all)\b|(\.|::|->)(delete|truncate)\()'
    label: delete rows
    advice: Count the records with the same query first.
    examples: {match: ['rails runner "User.delete_all"'], no_match: ['rails runner "puts User.count"']}
