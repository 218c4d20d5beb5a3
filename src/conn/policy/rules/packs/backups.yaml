# Backups and snapshots: what is left when something else has gone wrong.

confirm:
  - command: restic
    args: '^(forget|prune|key remove)( |$)|^(rewrite|repair) .*--forget'
    label: delete backups
    advice: Add --dry-run to list the snapshots that would go.
    examples:
      match: ['restic -r /srv/repo forget --keep-last 1 --prune']
      no_match: ['restic forget -n --keep-last 1', 'restic snapshots']
  - command: [borg, borgmatic]
    args: '^(delete|prune|compact|recreate|repo-delete|rdelete)( |$)|^check .*--repair'
    label: delete backups
    advice: Add --dry-run --list to see the archives that would go.
    examples: {match: ['borg delete repo::monday'], no_match: ['borg prune -n --keep-daily 7 repo', 'borg list repo']}
  - command: kopia
    args: '^(snap\S*|blob|content|manifest|policy) (delete|remove|rm|expire)( |$)|^maintenance run .*--safety[ =]none'
    label: delete backups
    advice: List the snapshots first with kopia snapshot list.
    examples: {match: ['kopia snapshot delete k1 --delete'], no_match: ['kopia snapshot list']}
  - command: [duplicity, duplicacy, rdiff-backup, tarsnap, pgbackrest, wal-g, barman, bup, tmutil, snapper, timeshift, velero, btrbk, duplicati-cli, proxmox-backup-client, bupstash]
    args: |-
      (?x) (^|\s) ( (--)?remove-(older-than|all-\S+) | prune(-older)? | purge | forget | expire | stanza-delete | (--)?delete(-all)?
      | (delete|thin)localsnapshots | remove\sincrements | --nuke ) (\s|$) | ^(-d|rm|remove|cleanup|disable|uninstall)(\s|$)
    label: delete backups
    advice: List the backups first, and make sure that a good one stays.
    examples:
      match: ['duplicity remove-older-than 1D --force s3://b', 'velero backup delete --all', 'tmutil deletelocalsnapshots /']
      no_match: ['tmutil listbackups', 'pgbackrest info', 'velero backup get']
  - command: [restic, pgbackrest, timeshift, snapper, tmutil]
    args: '^restore (.* )?(--delete|--delta|--force|(--target|-t)[ =](/|~|\.))( |$)|--delta .*restore|^(--restore|rollback|undochange)( |$)'
    label: restore over files
    advice: Restore into a new folder, and compare.
    examples:
      match: ['restic restore latest --target /', 'pgbackrest --stanza=db --delta restore']
      no_match: ['restic restore latest --target /tmp/restored']
  - command: rclone
    args: '^(delete|deletefile|purge|cleanup|dedupe|move|moveto|config delete|backend cleanup\S*)( |$)'
    label: delete with rclone
    advice: Add --dry-run to list what would go.
    examples: {match: ['rclone purge store:old'], no_match: ['rclone purge --dry-run store:old', 'rclone lsd store:']}
  - command: rclone
    args: '^(sync|bisync)( |$)'
    label: mirror with rclone
    advice: A sync deletes what only the destination has; rclone copy does not.
    examples: {match: ['rclone -v sync . store:site'], no_match: ['rclone copy . store:site', 'rclone sync -n . store:site']}
