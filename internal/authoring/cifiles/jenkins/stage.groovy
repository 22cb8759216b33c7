// The agent needs opdev-action on its PATH, and a checkout of the request's head or its merge, with the whole history.
// Without an NPU, add "--device cpu" to run, and put "devices: [cpu]" in .opdev.yml.
stage('opdev') {
    environment {
        OPDEV_FORGE = 'gitee'
        OPDEV_PROJECT = 'OWNER/NAME'
        OPDEV_REQUEST = "${env.giteePullRequestIid ?: env.gitcodePullRequestIid ?: env.CHANGE_ID}"
    }
    steps {
        // This runs the change, so it has no token that can write. A private repository needs one that can read.
        sh 'rm -rf opdev-out; opdev-action run --publish=false --out opdev-out || true'
        withCredentials([string(credentialsId: 'opdev-token', variable: 'OPDEV_TOKEN')]) {
            sh 'opdev-action report --out opdev-report opdev-out'
        }
    }
    post {
        always {
            archiveArtifacts artifacts: 'opdev-out/**, opdev-report/**', allowEmptyArchive: true
        }
    }
}
